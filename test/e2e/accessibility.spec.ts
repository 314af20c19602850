import { audit } from './support/audit.ts'
import { bash, expect, test, tool } from './support/machine.ts'

async function auditPopup(box, name, role) {
  await expect(box.page.getByRole(role)).toBeVisible()
  await audit(box, name)
  await box.page.keyboard.press('Escape')
  await expect(box.page.getByRole(role)).toBeHidden()
}

test('the screens around the sessions have no violation', async ({ machine }) => {
  const box = await machine.launch()
  await box.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setSize(900, 600))
  await expect(box.button('Look again')).toBeEnabled()
  await expect(box.button('Try the demo')).toBeInViewport({ ratio: 1 })
  await audit(box, 'start')
  await box.button('Add one or set a path').click()
  await box.button('Add a command or an ACP agent').click()
  await box.page.getByRole('region', { name: 'Claude Code' }).getByRole('button', { name: 'Edit' }).click()
  await audit(box, 'agents')
  for (const name of ['General', 'Permissions']) {
    await box.tab(name).click()
    await audit(box, name)
  }
  await box.button('Addons').click()
  await audit(box, 'addons')
  const examples = box.page.getByRole('region', { name: 'Examples' }).getByRole('button')
  for (const left of [3, 2, 1, 0]) {
    await examples.first().click()
    await box.button('Install').click()
    await expect(examples).toHaveCount(left)
  }
  await box.page
    .getByRole('button', { name: /^Remove/ })
    .first()
    .click()
  await auditPopup(box, 'remove-addon', 'dialog')
  await box.page.keyboard.press('Control+/')
  await auditPopup(box, 'shortcuts', 'dialog')
  await box.button('Search').click()
  await box.page.getByRole('combobox').fill('zzz')
  await auditPopup(box, 'no-match', 'dialog')
})

test('a session, its requests, menus and views have no violation', async ({ machine }) => {
  const file_path = machine.write('storefront/total.js', 'export const total = (net) => Math.floor(net)\n')
  const edit = tool('Edit', { file_path, old_string: 'Math.floor', new_string: 'Math.round' })
  machine.script({
    default: [bash('touch tested.txt'), tool('Read', { file_path }), edit, { text: 'It now **rounds** the total.' }],
  })
  const box = await machine.launch(machine.folder, '--prompt', 'Fix the total')
  await expect(box.approval).toContainText('touch tested.txt')
  await audit(box, 'command')
  await box.button('Allow').click()
  await expect(box.approval).toContainText('Math.round(net')
  await audit(box, 'edit')
  await box.page.keyboard.press('Control+i')
  await expect(box.page.getByRole('main')).toContainText('Math.round(net')
  await audit(box, 'inbox')
  await box.tab('History').click()
  await expect(box.page.getByRole('list', { name: 'Decisions' })).toContainText('touch tested.txt')
  await audit(box, 'history')
  await box.page.keyboard.press('Control+1')
  await box.button('Allow').click()
  await expect(box.turns).toHaveCount(1)
  await box.composer.pressSequentially('@t')
  await auditPopup(box, 'mentions', 'listbox')

  await box.page.keyboard.press('Control+k')
  await auditPopup(box, 'palette', 'dialog')
  await box.page.getByRole('button', { name: /^Mode:/ }).click()
  await auditPopup(box, 'modes', 'menu')
  const actions = box.page.getByRole('main').getByRole('button', { name: /^Actions for/ })
  await actions.click()
  await audit(box, 'actions')
  await box.page.getByRole('menuitem', { name: 'Rename…' }).click()
  await auditPopup(box, 'rename', 'dialog')
  await actions.click()
  await box.page.getByRole('menuitem', { name: 'Delete…' }).click()
  await auditPopup(box, 'delete', 'dialog')
  await box.showRawLog()
  await box.page.getByRole('region', { name: 'Raw log' }).getByRole('button').last().click()
  await audit(box, 'raw')
  await box.button('Open a terminal').click()
  await expect(box.page.getByRole('region', { name: 'Terminal' })).toContainText(/[$#]/)
  await audit(box, 'terminal')

  await box.button('Settings').click()
  await box.tab('General').click()
  await box.page.getByRole('checkbox', { name: 'Screen reader mode' }).click()
  await expect(box.page.getByRole('checkbox', { name: 'Screen reader mode' })).toBeChecked()
  await box.page.keyboard.press('Control+1')
  const terminal = box.page.getByRole('region', { name: 'Terminal' })
  await expect(terminal.getByRole('listitem').first()).toContainText(/[$#]/)
  await box.page.keyboard.press('Control+`')
  await expect(terminal.getByRole('textbox')).toBeFocused()
  await box.page.keyboard.type('echo $((6 * 7))th\n')
  await expect(terminal.getByRole('listitem').filter({ hasText: '42th' })).toHaveCount(1)
  await audit(box, 'terminal-read')
})

test('cards and questions have no violation, and an answer is announced once', { tag: '@full' }, async ({
  machine,
}) => {
  const file_path = machine.write('storefront/total.ts', '// Rounds once.\nexport const total = 1\n')
  const options = ['Up', 'Down'].map((label) => ({ label, description: `Round ${label}` }))
  const answer = '# Done\n\nThe **total** is `right`, see [the rule](https://example.com).\n\n- [x] one'
  machine.settings({ agents: { claude_local: { args: ['--allowedTools=Grep,Glob'] } } })
  machine.script({
    default: [
      tool('Read', { file_path }, { thinking: 'Where is it?' }),
      tool('Grep', { pattern: 'total', output_mode: 'content' }),
      bash('ls missing'),
      bash('ls missing'),
      tool('Write', { file_path: `${file_path}.md`, content: '# Notes\n' }),
      tool('AskUserQuestion', { questions: [{ question: 'Which way?', header: 'Way', multiSelect: false, options }] }),
      { text: `${answer}\n\n| a | b |\n| - | - |\n| 1 | 2 |\n\n\`\`\`ts\nconst a = 1\n\`\`\`` },
    ],
  })
  const box = await machine.launch(machine.folder, '--mode', 'auto', '--prompt', 'Fix the total')
  await box.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setSize(1440, 1600))
  await expect(box.approval).toContainText('Which way?')
  await audit(box, 'question')

  await box.page.evaluate(() => {
    window.heard = []
    new MutationObserver((changes) => {
      for (const { target } of changes) {
        const live = (target.closest ? target : target.parentElement)?.closest(
          '[aria-live], [role=status], [role=alert], [role=log]',
        )
        if (live?.textContent.includes('Done')) window.heard.push(live.textContent)
      }
    }).observe(document.body, { subtree: true, childList: true, characterData: true })
  })
  await box.approval.getByRole('radio', { name: /^Up/ }).check()
  await box.approval.getByRole('button', { name: 'Answer' }).click()
  await expect(box.turns).toHaveCount(1)
  const closed = box.transcript.locator('.step-line[aria-expanded=false]')
  while ((await closed.count()) > 0) await closed.first().click()
  await audit(box, 'cards')
  await box.transcript.locator('[aria-haspopup=dialog]').last().press('Enter')
  await auditPopup(box, 'explanation', 'dialog')
  expect(await box.page.evaluate(() => window.heard)).toEqual([
    expect.stringMatching(/^Finished\. Done The total is right, see the rule\. .*one.*const a = 1$/),
  ])
})

test('with reduced motion nothing moves, and every stop of Tab shows its focus', { tag: '@full' }, async ({
  machine,
}) => {
  machine.settings({ agents: { parrot: { command: ['cat'] } } })
  const { page, sidebar } = await machine.launch(machine.folder, '--agent', 'parrot', '--prompt', 'Hello')
  await expect(sidebar).toContainText('running')
  const moving = () =>
    page.evaluate(() => document.getAnimations().filter((each) => each.playState === 'running').length)
  await expect.poll(moving).toBeGreaterThan(0)
  await page.emulateMedia({ reducedMotion: 'reduce' })
  await expect.poll(moving).toBe(0)

  for (let stops = 0; stops < 25; stops++) {
    await page.keyboard.press('Tab')
    const unmarked = await page.evaluate(() => {
      const focused = document.activeElement
      const { outlineStyle, boxShadow, opacity } = getComputedStyle(focused)
      const marked = focused.matches('body, textarea') || outlineStyle !== 'none' || boxShadow !== 'none'
      return marked && opacity !== '0' ? undefined : focused.outerHTML.slice(0, 200)
    })
    expect(unmarked).toBeUndefined()
  }
})
