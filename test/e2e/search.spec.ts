import { randomUUID } from 'node:crypto'
import { statSync } from 'node:fs'
import { join } from 'node:path'
import { generateHistory, NEEDLES } from '../support/gen-history.ts'
import { times } from '../support/workload/random.ts'
import { auditInFull } from './support/audit.ts'
import { expect, test } from './support/machine.ts'

/** A Claude Code history with an okapi in each place that is hard to get at. */
function writeZoo(machine) {
  const sessionId = randomUUID()
  const cwd = join(machine.home, 'zoo')
  const common = { sessionId, cwd, timestamp: '2026-02-01T10:00:00Z' }
  const row = (type, content) => ({ type, uuid: randomUUID(), message: { id: randomUUID(), content }, ...common })
  const say = (text) => row('assistant', [{ type: 'text', text }])
  const step = (name, input, content, id = randomUUID()) => [
    row('assistant', [{ type: 'tool_use', id, name, input }]),
    row('user', [{ type: 'tool_result', tool_use_id: id, content }]),
  ]
  const run = (command, output) => step('Bash', { command }, output)
  const chatter = (count) => times(count, (index) => say(`Counted pen ${index}.`))
  const log = times(9000, (index) => (index === 6000 ? 'FAIL the \x1b[31mOkapi\x1b[0m has escaped' : `ok pen ${index}`))
  const jsonLines = (rows) => rows.map((each) => `${JSON.stringify(each)}\n`).join('')

  const inside = [...run('cat keys', 'the okapi has the keys'), ...chatter(120)]
  machine.write(`history/${sessionId}/subagents/agent-a1.meta.json`, '{"toolUseId":"task"}')
  machine.write(
    `history/${sessionId}/subagents/agent-a1.jsonl`,
    jsonLines(inside.map((each) => ({ ...each, isSidechain: true, agentId: 'a1' }))),
  )
  machine.write(
    `history/${sessionId}.jsonl`,
    jsonLines([
      row('user', 'Count the animals'),
      ...step('Agent', { description: 'Search the grounds', prompt: 'Look everywhere' }, 'Nothing found.', 'task'),
      ...chatter(200),
      ...run('ls pens', 'north south'),
      ...run('npm test', log.join('\n')),
      ...chatter(200),
      ...step(
        'Edit',
        { file_path: join(cwd, 'pens.ts'), old_string: 'pens = []', new_string: 'pens = [okapi]' },
        'Done',
      ),
      say('The **OKAPI** is back in der Straße, and "NEAR(a* b)" is a query.'),
    ]),
  )
}

/** The text around the current match, if a person can see that match. */
const marked = (page) =>
  page.evaluate(() => {
    const [range] = CSS.highlights.get('current-match') ?? []
    if (!range) return undefined
    const { x, y, width, height } = range.getBoundingClientRect()
    const holder = range.startContainer.parentElement
    if (!holder.contains(document.elementFromPoint(x + width / 2, y + height / 2))) return 'out of sight'
    const before = range.cloneRange()
    const after = range.cloneRange()
    const block = holder.closest('div, p, button')
    before.collapse(true)
    before.setStart(block, 0)
    after.collapse(false)
    after.setEnd(block, block.childNodes.length)
    return `${String(before).split('\n').at(-1)}«${range}»${String(after).split('\n')[0]}`
  })

test('history is searched from the window and the command line, and deleting it frees the disk', async ({
  machine,
}) => {
  writeZoo(machine)
  generateHistory(join(machine.home, 'history'), { mb: 3, cwd: machine.folder })
  expect(await machine.cli('import', join(machine.home, 'history'))).toMatchObject({ code: 0 })
  const box = await machine.launch()
  const { page, button } = box
  const { keyboard } = page
  const field = page.getByRole('searchbox', { name: 'Search every session' })
  const hits = page.getByRole('list', { name: 'Results' }).getByRole('button')
  const find = page.getByRole('search', { name: 'This session' })
  const expectMarked = (text) => expect.poll(() => marked(page)).toContain(text)

  await test.step('the Search screen filters and pages', async () => {
    await expect(box.sidebar).toContainText('Count the animals')
    await keyboard.press('Control+Shift+F')
    await expect(field).toBeFocused()
    await keyboard.type('er')
    await expect(hits).toHaveCount(30)
    await button('Show more').click()
    await expect(hits).toHaveCount(60)
    await auditInFull(box, 'search-pages')
    for (const [text, mark] of [
      ['"near(A* ', '"NEAR(a* '],
      ['STRASSE', 'Straße'],
    ]) {
      await field.fill(text)
      await expect(hits.locator('mark')).toHaveText([mark])
    }
    await field.clear()
    await box.app.evaluate(({ clipboard }) => clipboard.writeText('has escaped\r\nok pen 6001\n'))
    await keyboard.press('Control+v')
    await expect(field).toHaveValue('has escaped␤ok pen 6001')
    await expect(hits).toHaveText([/Okapi has escaped/])
    await field.fill('okapi')
    await expect(hits).toHaveText([/Reply/, /Diff/, /the Okapi has escapedOutputnpm test/, /Output in a subagent/])
    await auditInFull(box, 'search')
    await box.choose('Kind', 'Diffs')
    await expect(hits).toHaveText([/pens = \[okapi\]/])
    await box.choose('Agent', 'Claude Code')
    await box.choose('Folder', 'storefront')
    await button('Search without filters').click()
    await expect(hits).toHaveCount(4)
  })

  await test.step('a hit opens on its match, and find goes on from there', async () => {
    await field.focus()
    for (const key of [...times(4, () => 'ArrowDown'), 'Enter']) await keyboard.press(key)
    await expectMarked('the «okapi» has the keys')
    await expect(find.getByRole('status')).toHaveText('4 of 4')
    await expect(find.getByRole('textbox')).toBeFocused()
    await auditInFull(box, 'hit-in-subagent')
    for (const [key, number, text] of [
      ['Shift+Enter', 3, 'FAIL the «Okapi» has escaped'],
      ['Shift+Enter', 2, 'pens = [«okapi»]'],
      ['Shift+Enter', 1, 'The «OKAPI» is back'],
      ['Shift+Enter', 4, 'the «okapi» has the keys'],
      ['Enter', 1, 'The «OKAPI» is back'],
    ]) {
      await keyboard.press(key)
      await expect(find.getByRole('status')).toHaveText(`${number} of 4`)
      await expectMarked(text)
      if (number === 3) await auditInFull(box, 'hit-in-long-output')
    }
    await keyboard.type('no such text')
    await expect(find.getByRole('status')).toHaveText('No matches')
    await keyboard.press('Escape')
    await expect(box.transcript).toBeFocused()
    expect(await page.evaluate(() => CSS.highlights.size)).toBe(0)

    await keyboard.press('Control+f')
    await keyboard.type('pen 19')
    await expect(find.getByRole('status')).toHaveText('1 of 134')
    await expectMarked('Counted «pen 19»9.')
  })

  await test.step('the palette has hits too, also in a small window', async () => {
    await box.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setContentSize(900, 600))
    await keyboard.press('Control+k')
    await page.getByRole('combobox').fill(NEEDLES.toolResult)
    const hit = page.getByRole('option', { name: /unexpected/ })
    await expect(hit).toBeVisible()
    await auditInFull(box, 'palette')
    await hit.click()
    await expectMarked(`unexpected «${NEEDLES.toolResult}» in output`)
    await expect(find.getByRole('textbox')).toBeFocused()
    await box.shot('hit-small')
    await keyboard.press('Control+Shift+F')
    await expect(hits.last()).toHaveAttribute('aria-current', 'true')
    await box.shot('search-small')
  })

  await test.step('the command line searches while the app runs', async () => {
    const found = await machine.cli('search', 'THE', 'okapi', '--kind', 'Output', '--offset', '1', '--json')
    expect(found.json()).toMatchObject([
      { title: 'Count the animals', kind: 'output', step: 'cat keys', text: 'the okapi has the keys', line: 1 },
    ])
    const first = await machine.cli('search', 'okapi', '--limit', '1', '--folder', '../zoo', '--agent', 'claude_local')
    expect(first.stdout).toMatch(/^Count the animals .*zoo\n {2}reply +The OKAPI is back.*\n$/)
    expect(first).toMatchObject({ code: 0, stderr: expect.stringContaining('--offset 1') })
    expect(await machine.cli('search', 'okapi', '--folder', '.', '--json')).toMatchObject({ code: 1, stdout: '[]\n' })
    expect((await machine.cli('search', 'okapi', '--agent', 'claude')).stderr).toContain('in use: claude_local')
  })

  await test.step('Storage shows the sizes, and deleting shrinks the file', async () => {
    const onDisk = () => statSync(machine.database).size + statSync(`${machine.database}-wal`).size
    await expect.poll(() => box.call('unindexedItems')).toBe(0)
    await button('Settings').click()
    await box.tab('Storage').click()
    const sessions = page.getByRole('region', { name: 'Sessions by size' }).getByRole('checkbox')
    await expect(sessions).toHaveCount(2)
    await expect(page.getByRole('region', { name: 'Other files' })).toContainText('profile')
    const before = onDisk()
    await sessions.first().check()
    await box.shot('storage-small')
    await box.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setContentSize(1440, 900))
    await auditInFull(box, 'storage')
    await button('Delete 1 session…').click()
    await button('Delete').click()
    await expect(page.getByRole('region', { name: 'Database' })).toContainText(/for 1 session.*MB given back/)
    expect(onDisk()).toBeLessThan(before / 3)
    expect((await machine.cli('search', NEEDLES.newest)).code).toBe(1)
  })
})

test('find keeps up with a reply as it is written', { tag: '@full' }, async ({ machine }) => {
  machine.streamingAgent()
  const box = await machine.launch(machine.folder, '--agent', 'streaming', '--prompt', 'fill=300 stream=9000@20')
  const status = box.page.getByRole('search', { name: 'This session' }).getByRole('status')
  await expect(box.transcript).toContainText(/w3t/)
  await box.page.keyboard.press('Control+f')
  await box.page.keyboard.type('w2t')
  await expect(status).toHaveText('1 of 1')
  await expect.poll(() => marked(box.page)).toContain('«w2t»')

  const words = Number((await box.transcript.innerText()).match(/w(\d+)t\d+\s*(?:Working\s*)?$/)[1])
  await box.page.getByRole('textbox', { name: 'Find in this session' }).fill(`w${words + 30}t`)
  await expect(status).toHaveText('1 of 1')
  await expect.poll(() => marked(box.page)).toContain(`«w${words + 30}t»`)
  await box.page.keyboard.press('Escape')
  // That Esc closed the bar, and did not stop the turn.
  await box.button('Stop').click()
  await expect(box.turns).toHaveCount(1)
})
