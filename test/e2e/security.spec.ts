import { once } from 'node:events'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { bash, expect, MAIN, test } from './support/machine.ts'

test('the page has no Node and nothing but the bridge, and main refuses malformed calls', async ({ machine }) => {
  const server = createServer((_, response) => response.end('A page'))
  await once(server.listen(0, '127.0.0.1').unref(), 'listening')
  const url = `http://127.0.0.1:${server.address().port}/`
  const { page, app, call } = await machine.launch()
  await expect(page.getByRole('heading', { name: 'Welcome to Signalbox' })).toBeVisible()
  expect(
    await page.evaluate(() =>
      ['require', 'process', 'Buffer', 'module', 'electron', 'ipcRenderer'].filter((name) => name in window),
    ),
  ).toEqual([])
  expect(
    await page.evaluate(() =>
      Object.entries(window.signalbox).filter(
        ([name, value]) => typeof value !== 'function' || /^(invoke|send|ipc.*)$/.test(name),
      ),
    ),
  ).toEqual([])
  const preferences = await app.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()[0].webContents.getLastWebPreferences(),
  )
  expect(preferences).toMatchObject({
    sandbox: true,
    contextIsolation: true,
    nodeIntegration: false,
    nodeIntegrationInSubFrames: false,
    webSecurity: true,
    allowRunningInsecureContent: false,
    experimentalFeatures: false,
  })
  const attaching = [
    { src: 'http://shop.invalid/', partition: 'preview:a' },
    { src: 'signalbox://app/index.html', partition: 'preview:a' },
    { src: url },
    { src: url, partition: 'persist:a' },
    { src: url, partition: 'preview:a', webpreferences: 'partition=' },
    { src: url, partition: 'preview:a', nodeintegration: '', disablewebsecurity: '', webpreferences: 'sandbox=no' },
  ]
  await page.evaluate((all) => {
    for (const attributes of all) {
      const view = document.createElement('webview')
      for (const [name, value] of Object.entries(attributes)) view.setAttribute(name, value)
      document.body.append(view)
    }
  }, attaching)
  await expect
    .poll(() =>
      app.evaluate(({ webContents }) => {
        const views = webContents.getAllWebContents().filter((each) => each.getType() === 'webview')
        return views.map((view) => ({ ...view.getLastWebPreferences(), isSaved: view.session.isPersistent() }))
      }),
    )
    .toMatchObject([{ sandbox: true, nodeIntegration: false, webSecurity: true, webviewTag: false, isSaved: false }])
  server.close()
  await expect(call('capturePreview', { page: 1 })).rejects.toThrow('That preview has been closed')
  const permissions = await page.evaluate(() =>
    Promise.all(['clipboard-read', 'camera'].map(async (name) => (await navigator.permissions.query({ name })).state)),
  )
  expect(permissions).toEqual(['granted', 'denied'])

  const names = await page.evaluate(() => Object.keys(window.signalbox).filter((name) => name !== 'on'))
  for (const name of ['shutDown', 'attachDesktop', 'refuse', 'addonFile']) expect(names).not.toContain(name)
  for (const name of names) {
    for (const input of [null, 'text', [], { surprise: 1 }])
      await expect(call(name, input)).rejects.toThrow('Refused: malformed')
  }
  await expect(call('itemPage', { session: '../x', parent: null, anchor: 'end' })).rejects.toThrow('Refused: malformed')
  await expect(call('setMode', { session: 'a', mode: 'root' })).rejects.toThrow('Refused: malformed')
  await expect(call('openLink', { url: 'file:///etc/passwd' })).rejects.toThrow('Only web and mail links')

  const fromAnotherWindow = await app.evaluate(
    async ({ BrowserWindow }, preload) => {
      const other = new BrowserWindow({ show: false, webPreferences: { preload } })
      await other.loadURL('data:text/html,other')
      const result = await other.webContents.executeJavaScript('signalbox.boot({})')
      const opensWindows = await other.webContents.executeJavaScript('open("about:blank") !== null')
      other.destroy()
      return { ...result, opensWindows }
    },
    join(MAIN, '../preload/index.cjs'),
  )
  expect(fromAnotherWindow).toEqual({
    ok: false,
    code: 'forbidden',
    error: expect.stringContaining('did not come from'),
    opensWindows: false,
  })
})

test('what an agent writes is only text, and the page reaches no server', async ({ machine }) => {
  const hits = []
  const server = createServer((request, response) => response.end(String(hits.push(request.url))))
  await once(server.listen(0, '127.0.0.1').unref(), 'listening')
  const url = `http://127.0.0.1:${server.address().port}`
  const text = [
    '<script>window.hit = 1</script>',
    `Inline <img src="${url}/raw" onerror="window.hit = 1"> and &lt;b&gt;`,
    `[trap](javascript:window.hit=1) ![picture](${url}/picture) [docs](${url}/docs)`,
    `<iframe src="${url}/frame"></iframe><style>body { display: none }</style>`,
  ].join('\n\n')
  machine.script({ default: [{ text }] })
  const box = await machine.launch(machine.folder, '--prompt', '<img src=x onerror="window.hit = 1">')
  await box.app.evaluate(({ shell }) => {
    globalThis.opened = []
    shell.openExternal = async (url) => void globalThis.opened.push(url)
  })
  await expect(box.turns).toHaveCount(1)
  await expect(box.transcript).toContainText('<script>window.hit = 1</script>')
  await expect(box.transcript).toContainText('and <b>')
  await expect(box.page.locator('#root').locator('script, img, iframe, style, a[href^="javascript"]')).toHaveCount(0)
  await box.transcript.getByText('trap').click()
  await box.transcript.getByRole('link', { name: 'docs' }).click()
  await expect.poll(() => box.app.evaluate(() => globalThis.opened)).toEqual([`${url}/docs`])

  const escapes = await box.page.evaluate(async (url) => {
    const script = Object.assign(document.createElement('script'), { textContent: 'window.hit = 1' })
    document.body.append(script)
    const fetched = await fetch(`${url}/fetch`).then(
      () => true,
      () => false,
    )
    const popup = window.open(`${url}/popup`)
    return { fetched, popup: popup !== null, hit: 'hit' in window }
  }, url)
  expect(escapes).toEqual({ fetched: false, popup: false, hit: false })

  const navigated = await box.app.evaluate(async ({ BrowserWindow }, url) => {
    const { webContents } = BrowserWindow.getAllWindows()[0]
    const attempt = new Promise((resolve) =>
      webContents.once('will-navigate', (event) => resolve(!event.defaultPrevented)),
    )
    await webContents.executeJavaScript(`location.href = "${url}/away"`)
    return attempt
  }, url)
  expect([navigated, hits]).toEqual([false, []])
  server.close()
})

test('a long command is shown to its end, hiding nothing, and an input method’s Enter answers nothing', async ({
  machine,
}) => {
  const command = `touch ${'a'.repeat(2000)} \u202egnp.txt\u200b && touch the-end`
  machine.script({ default: [bash(command), { text: 'Done.' }] })
  const box = await machine.launch(machine.folder, '--prompt', 'Go')
  const shown = box.approval.getByRole('group', { name: 'Command' })
  await expect(shown).toHaveText(command.replace('\u202e', 'U+202E').replace('\u200b', 'U+200B'))
  expect(
    await shown.evaluate((box) => [box.scrollWidth - box.clientWidth, box.scrollHeight - box.clientHeight]),
  ).toEqual([0, 0])
  await box.shot('long-command')

  for (const field of [box.composer, box.page.getByRole('textbox', { name: 'What to do instead' })]) {
    await field.fill('にほん')
    await field.dispatchEvent('keydown', { key: 'Enter', isComposing: true, bubbles: true })
    await field.dispatchEvent('keydown', { key: 'Enter', keyCode: 229, bubbles: true })
    await expect(field).toHaveValue('にほん')
  }
  expect(await box.sessions()).toMatchObject([{ status: 'waiting', queue: [] }])
})
