import { execFile } from 'node:child_process'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { processesIn } from '../support/processes-in.ts'
import { throughLauncher } from './support/launcher.ts'
import { ELECTRON, expect, test } from './support/machine.ts'

const ROOT = fileURLToPath(new URL('../..', import.meta.url))
const SIGNALBOX = join(
  ROOT,
  'dist',
  process.arch === 'x64' ? 'linux-unpacked' : `linux-${process.arch}-unpacked`,
  'signalbox',
)
const run = promisify(execFile)

test('the packaged app runs the demo, a terminal, its store, a TSX addon and a subcommand', async ({ machine }) => {
  test.slow()
  await run(process.execPath, [join(ROOT, 'scripts/package.js')], {
    env: { ...process.env, ELECTRON_OVERRIDE_DIST_PATH: dirname(ELECTRON) },
  })

  const options = { cwd: machine.folder, env: { ...machine.env, ...machine.display } }
  const code = await throughLauncher([SIGNALBOX], options, async (box) => {
    expect(await box.page.evaluate(() => location.protocol)).toBe('signalbox:')
    await box.button('Try the demo').click()
    for (const asked of ['node --test', 'Math.round(net', 'node --test']) {
      await expect(box.approval).toContainText(asked)
      await box.button('Allow').click()
    }
    await expect(box.transcript).toContainText('The tests pass.')

    await box.tab('Terminal').click()
    const terminal = box.page.getByRole('region', { name: 'Terminal' })
    await expect(terminal).toContainText('storefront')
    await terminal.getByRole('textbox', { name: 'Terminal input' }).focus()
    await box.page.keyboard.type('echo "sum $((40 + 2))"\n')
    await expect(terminal).toContainText('sum 42')

    await box.call('installAddon', { folder: join(ROOT, 'resources/addons/kubernetes'), link: false })
    await box.button('Addons').click()
    await expect(box.page.getByRole('region', { name: 'Kubernetes' })).toContainText('kubectl-apply')
  })
  expect(code).toBe(0)
  await expect.poll(() => processesIn(machine.home)).toEqual([])

  const { stdout } = await run(SIGNALBOX, ['sessions', '--json'], { env: machine.env })
  const [{ id, agent }] = JSON.parse(stdout)
  expect(agent).toBe('demo')
  expect((await run(SIGNALBOX, ['export', id], { env: machine.env })).stdout).toContain('The tests pass.')
})
