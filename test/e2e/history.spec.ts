import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { jsonLines } from '../adapters/openhands/events.ts'
import { claudeRecords } from '../support/claude-records.ts'
import { generateHistory, NEEDLES } from '../support/gen-history.ts'
import { auditInFull } from './support/audit.ts'
import { expect, test } from './support/machine.ts'

const OUTPUT = Array.from({ length: 3000 }, (_, line) => `line ${line}`).join('\n')

/** A conversation with an image, a subagent whose output is long, and a torn last line. */
function writeHistory(machine) {
  const { sessionId, picture, call, result, reply, user, inSubagent } = claudeRecords(undefined, machine.folder)
  const base = `.claude/projects/-storefront/${sessionId}`
  const opening = [
    picture('Why is the total wrong?'),
    call('task', 'Agent', { description: 'Read the log', prompt: 'Read it' }),
  ]
  const inside = [
    user('Read it'),
    call('cat', 'Bash', { command: 'cat log' }),
    result('cat', OUTPUT),
    reply('It rounds twice.'),
  ]
  machine.write(`${base}/subagents/agent-a1.jsonl`, jsonLines(inSubagent('a1', inside)))
  machine.write(`${base}/subagents/agent-a1.meta.json`, '{"toolUseId":"task"}')
  machine.write(
    `${base}.jsonl`,
    `${jsonLines([...opening, result('task', 'Rounding.'), reply('Round once. <script>x</script>')])}{"type":"us`,
  )
  machine.write(
    '.codex/sessions/2026/12/25/rollout-2026-12-25T10-00-00-01a2aba0-d035-7b10-8b0d-c9fca1650176.jsonl',
    readFileSync(new URL('../fixtures/history/codex.jsonl', import.meta.url)),
  )
}

test('the first run offers the agents’ history, which can be cancelled, read and exported', async ({ machine }) => {
  writeHistory(machine)
  const projects = join(machine.home, '.claude/projects')
  generateHistory(join(projects, '-big'), { mb: 12 })
  const originals = () =>
    readdirSync(projects, { recursive: true }).map((name) => [name, statSync(join(projects, name)).ctimeMs])
  const before = originals()
  const box = await machine.launch()
  const { page } = box
  const offer = page.getByRole('region', { name: 'Bring your past sessions' })
  await expect(offer).toContainText(/12\.\d MB of Claude Code and Codex history/)
  await auditInFull(box, 'offer')

  // While it waits for the database, the import cannot end before it is cancelled.
  const release = await box.app.evaluateHandle((_, file) => {
    const db = new (process.getBuiltinModule('node:sqlite').DatabaseSync)(file, { timeout: 5000 })
    db.exec('BEGIN IMMEDIATE')
    return () => db.close()
  }, machine.database)
  await box.button('Import all').press('Enter')
  await expect(offer).toContainText('File 1 of 3')
  await expect(offer.getByRole('progressbar')).not.toHaveAttribute('value', '0')
  await box.shot('progress')
  await expect(box.button('Cancel')).toBeFocused()
  await page.keyboard.press('Enter')
  await box.call('importStatus')
  await box.app.evaluate((_, close) => close(), release)
  await expect(offer.getByRole('status')).toHaveText('1 session imported. Stopped early: import again to carry on.')

  await box.sidebar.getByText('Settings').click()
  await box.tab('Import').click()
  const card = page.getByRole('region', { name: 'Past sessions' })
  await expect(page.getByRole('region', { name: 'Sources' })).toContainText(/2 files, 12\.\d MB, in ~\/\.claude/)
  await box.button('Import from Claude Code').click()
  await expect(card.getByRole('status')).toHaveText('1 session imported. 1 session brought up to date.', {
    timeout: 60_000,
  })
  await box.button('Import all').click()
  await expect(card.getByRole('status')).toHaveText('1 session imported. 2 sessions had nothing new.')
  await card.getByText('1 problem').click()
  await expect(card).toContainText(/cut short.*0001\.jsonl:5/)
  await auditInFull(box, 'settings')
  await box.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setContentSize(900, 600))
  await auditInFull(box, 'settings-small')
  expect(originals()).toEqual(before)

  const pick = (folder) =>
    box.app.evaluate(({ dialog }, path) => {
      dialog.showOpenDialog = async () => ({ filePaths: [path] })
    }, folder)
  await pick(machine.folder)
  await box.button('Choose…').click()
  await expect(card).toContainText(/Nothing was imported.*There is no history/)

  await box.sidebar.getByText('Turn 1:').click()
  await expect(box.transcript).toContainText(NEEDLES.newest)
  await box.sidebar.getByText('Why is the total wrong?').click()
  await box.step(/Delegated Read the log/).click()
  await expect(box.transcript).toContainText('It rounds twice.')
  await box.shot('imported')

  await box.app.evaluate(({ dialog }, folder) => {
    dialog.showSaveDialog = async (_, { defaultPath }) => ({ filePath: `${folder}/${defaultPath.split('/').at(-1)}` })
  }, machine.folder)
  async function exported(item, name) {
    await page.getByRole('main').getByRole('button', { name: 'Actions for' }).click()
    await page.getByRole('menuitem', { name: item }).click()
    await expect(page.getByText(`Exported to ~/storefront/${name}`)).toBeVisible()
    return readFileSync(join(machine.folder, name), 'utf8')
  }
  const { id, items } = JSON.parse(await exported('Export as JSON…', 'Why-is-the-total-wrong.json'))
  expect(items[2]).toMatchObject({ parent: items[1].id, observation: { content: [{ text: OUTPUT }] } })
  expect(await exported('Save as a recording…', 'Why-is-the-total-wrong.jsonl')).toMatch(/^\{"recording":1,/)
  const markdown = await exported('Export as Markdown…', 'Why-is-the-total-wrong.md')
  await box.shot('exported')
  expect(markdown).toContain(OUTPUT.replaceAll('\n', '\n> '))
  expect(markdown).toMatch(/data:image\/png.*> It rounds twice\..*Rounding\..*Round once\. \\<script>/s)
  expect((await machine.cli('export', id, '--format', 'md')).stdout).toBe(markdown)
  const misnamed = await machine.cli('export', id, '--output', 'notes.md')
  expect(misnamed).toMatchObject({ code: 0, stderr: expect.stringContaining('add --format md') })
  expect(await machine.cli('export', id, '--output', machine.folder)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('not a plain file'),
  })
})
