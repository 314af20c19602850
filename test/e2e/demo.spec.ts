import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { processesIn } from '../support/processes-in.ts'
import { auditBothSizes, auditInFull } from './support/audit.ts'
import { expect, QUICK_DEMO, test } from './support/machine.ts'
import { previewIn } from './support/preview.ts'

const FULL = { tag: '@full' }

/** Leaves the machine these programs, and so no agent, no Node and no sandbox. It has no git identity either. */
function keepOnly(machine, ...programs) {
  const bin = join(machine.home, 'bin')
  mkdirSync(bin)
  for (const name of programs) {
    symlinkSync(execFileSync('sh', ['-c', `command -v ${name}`], { encoding: 'utf8' }).trim(), join(bin, name))
  }
  machine.env.PATH = bin
  // A system profile would put its own PATH back.
  machine.write('.bash_profile', `export PATH=${bin}\n`)
}

async function tryDemo(machine) {
  const box = await machine.launch()
  await box.button('Try the demo').click()
  await expect(box.approval).toContainText('node --test')
  const sessions = (await machine.cli('sessions', '--json')).json()
  const { id, folder } = sessions.find(({ title }) => title.startsWith('The cart total'))
  return {
    box,
    id,
    tour: box.page.getByRole('region', { name: 'Tour' }),
    columns: box.page.getByRole('region', { name: /^Attempt \d/ }),
    source: () => readFileSync(join(folder, 'src/cart/total.js'), 'utf8'),
    onMain: (path) => execFileSync('git', ['show', `main:${path}`], { cwd: folder, encoding: 'utf8' }),
  }
}

test('one click starts three tasks on a bare machine, and the tour leads to each', async ({ machine }) => {
  keepOnly(machine, 'sh', 'git')
  machine.settings({ agents: QUICK_DEMO.agents })
  const { box, tour, columns } = await tryDemo(machine)
  await expect(tour).toContainText('press Allow')
  await expect(box.sidebar.locator('.session-row')).toContainText(['The cart total', 'cart page', '2 attempts'])
  for (const stop of ['Review', 'Board', 'Preview']) await box.button(`Next: ${stop}`).click()
  await expect(box.approval).toContainText('tools/serve.js')
  await box.button('Next: Attempts').click()
  await expect(columns).toContainText([/Hasty.*Check failed/s, /Careful.*Passed/s])

  await test.step('its end says that an agent is missing, and finds one that is installed then', async () => {
    await box.button('Finish the demo').click()
    const missing = box.page.getByText('Claude Code was not found.')
    await expect(missing).toBeVisible()
    await box.shot('no-agent')
    machine.write('bin/claude', '#!/bin/sh\necho 2.1.0\n', { mode: 0o755 })
    await box.button('Look again').click()
    await box.page.getByLabel('Folder', { exact: true }).fill(machine.folder)
    await box.composer.fill('Fix the total')
    await expect(box.button('Start session')).toBeEnabled()
    await expect(missing).toBeHidden()
  })
})

for (const isBare of [true, false]) {
  test(
    `the tour, from an approval to a merge, ${isBare ? 'with only git' : 'with Node and a sandbox'}`,
    FULL,
    async ({ machine }) => {
      test.slow()
      if (isBare) keepOnly(machine, 'sh', 'git')
      const marker = join(machine.home, 'ran')
      machine.write('hooks/pre-commit', `#!/bin/sh\n: > ${marker}\n`, { mode: 0o755 })
      machine.write('.gitconfig', `[core]\nhooksPath = ${machine.home}/hooks\n[signalbox]\nsetup = : > ${marker}\n`)
      const { box, tour, columns, source, onMain } = await tryDemo(machine)
      const { page } = box

      await test.step('approvals', async () => {
        await expect(tour).toContainText('press Allow')
        await box.button('Allow').click()
        await expect(box.approval).toContainText('Math.round(net')
        await expect(box.transcript).toContainText('expected 6492, received 6491')
        expect(source()).toContain('Math.floor')
        await auditInFull(box, '1-approve')
        await box.button('Allow').click()
        await expect(box.approval).toContainText('node --test')
        await box.button('Allow').click()
        await expect(box.transcript).toContainText('The tests pass.')
        await expect(tour).toContainText('It has made its change')
      })

      await test.step('the review', async () => {
        await box.button('Next: Review').click()
        await expect(tour).toContainText('tick Viewed')
        await expect(page.getByRole('group', { name: 'src/cart/total.js' })).toContainText('Math.round(net')
        await box.shot('2-review')
        await page.getByLabel('Viewed src/cart/total.js').click()
        await expect(tour).toContainText('You have reviewed')
      })

      await test.step('the board', async () => {
        await box.button('Next: Board').click()
        await expect(page.getByRole('main')).toContainText('Build a cart page')
        await box.shot('3-board')
      })

      await test.step('the preview, and the way back to it', async () => {
        await box.button('Next: Preview').click()
        await box.button('Settings').click()
        await box.button('Back to the tour').click()
        await expect(box.approval).toContainText('tools/serve.js')
        await expect(tour).toContainText('press Allow')
        await box.button('Allow').click()
        await previewIn(box).shows('output', '$43.27')
        await expect(tour).toContainText('number of mugs')
        await box.shot('4-preview')
      })

      await test.step('attempts', async () => {
        await box.button('Next: Attempts').click()
        await expect(columns).toContainText([/Check failed.*expected \$5\.00, received \$5/s, /Passed.*1,234\.50/s])
        await expect(tour).toContainText('Keep this one')
        await auditBothSizes(box, '5-attempts')
        await box.button('Send the failures').click()
        await expect(columns.first()).toContainText(/Passed.*I had lost the cents/s)
        await columns.last().getByRole('button', { name: 'Keep this one' }).click()
        await expect(tour).toContainText('Press Merge…')
        await box.shot('6-kept')
        await box.button('Merge…').click()
        await box.button('Merge').click()
        await expect(tour).toContainText('It is merged into main')
        expect(onMain('test/money.test.js')).toContain('thousands are separated')
        await box.shot('7-merged')
      })

      await test.step('the end leaves nothing in the way', async () => {
        await box.button('Finish the demo').click()
        await expect(box.sidebar.locator('.session-row')).toHaveCount(0)
        await expect(page.getByLabel('Folder', { exact: true })).toHaveValue('')
        await box.shot('8-end')
        await box.button('Board').click()
        await expect(page.getByText('No work yet')).toBeVisible()
        await expect(page.getByRole('alert')).toHaveCount(0)
        await expect.poll(() => processesIn(join(machine.home, '.local/share/signalbox/worktrees'))).toEqual([])
        expect([existsSync(marker), readdirSync(machine.folder)]).toEqual([false, []])
      })
    },
  )
}

test(
  'without git, one task fixes the bug and builds a page, and goes on after a restart',
  FULL,
  async ({ machine }) => {
    keepOnly(machine, 'sh')
    const { box, id, tour } = await tryDemo(machine)
    await expect(box.transcript).toContainText('Git was not found, so the demo has only this task.')
    await expect(tour).toBeHidden()
    for (const subject of ['node --test', 'Math.round(net', 'node --test']) {
      await expect(box.approval).toContainText(subject)
      await box.button('Allow').click()
    }
    await expect(box.turns).toHaveText([/1 file edited/])

    await box.send('Build a page')
    for (const subject of ['index.html', 'createServer', 'ELECTRON_RUN_AS_NODE']) {
      await expect(box.approval).toContainText(subject)
      await box.button('Allow').click()
    }
    await previewIn(box).shows('output', '$43.28')
    await box.quit()
    await expect.poll(() => processesIn(machine.home)).toEqual([])

    const again = await machine.launch()
    await again.send('What else can you do?')
    await expect(again.transcript).toContainText('start a session with a real agent.')
    const occurrences = async (format) =>
      (await machine.cli('export', id, '--format', format)).stdout.split('behind ').length - 1
    expect({ shown: await occurrences('json'), logged: await occurrences('raw') }).toEqual({ shown: 1, logged: 2 })
  },
)

test(
  'a denied edit leaves the file as it was, and the tour says how to go on, after a restart too',
  FULL,
  async ({ machine }) => {
    const { box, source } = await tryDemo(machine)
    const before = source()
    await box.button('Allow').click()
    await expect(box.approval).toContainText('Math.round(net')
    await box.button('Deny').click()
    await expect(box.turns).toHaveCount(1)
    await expect(box.step(/Did not edit src\/cart\/total.js/)).toBeVisible()
    await expect(box.transcript).toContainText('the file is as it was')
    expect(source()).toBe(before)
    await box.quit()

    const again = await machine.launch()
    const tour = again.page.getByRole('region', { name: 'Tour' })
    await expect(tour).toContainText('Send it again')
    await again.button('Close the tour').click()
    await expect(tour).toBeHidden()
  },
)
