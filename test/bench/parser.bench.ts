import { readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { build } from 'esbuild'
import { expect, test } from '../e2e/support/machine.ts'
import { createRandom, times } from '../support/workload/random.ts'
import { createWriter } from '../support/workload/writer.ts'
import { compare, inTurns } from './support/figures.ts'

const inProject = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url))
const LINES = 100_000
/** As the store sends them. */
const BATCH_LINES = 1000

/** What the example agent prints: a message, then a tool with seven lines of output. */
function acmeOutput() {
  const write = createWriter(createRandom(1))
  const step = () => [
    `SAY ${write.title(5, 14)}`,
    `BEGIN read ${write.file()}`,
    ...times(7, () => `| ${write.codeLine()}`),
    'END',
  ]
  return times(LINES / 10, step).flat()
}

test('the example parser in its sandbox', async ({ machine }) => {
  const { page, sidebar } = await machine.launch()
  await expect(sidebar).toBeVisible()
  // The page does not export its own copy of this module.
  const entryPoints = [inProject('src/renderer/parsers/sandbox.ts')]
  const { outputFiles } = await build({ entryPoints, bundle: true, write: false, globalName: 'host' })
  await page.evaluate(`${outputFiles[0].text}; globalThis.openSandbox = host.openSandbox`)
  await page.evaluate(
    async ([source, text]) => {
      globalThis.lines = text.split('\n').map((line, index) => [line, new Date(index).toISOString()])
      globalThis.sandbox = openSandbox(source)
      await sandbox.ready
    },
    [readFileSync(inProject('resources/addons/acme/ui-parser.js'), 'utf8'), acmeOutput().join('\n')],
  )

  const [sandboxed, baseline] = await inTurns(
    7,
    () =>
      page.evaluate(async (size) => {
        const start = performance.now()
        for (let at = 0; at < lines.length; at += size) {
          const batch = {
            run: 'run',
            first: at === 0,
            last: at + size >= lines.length,
            lines: lines.slice(at, at + size),
          }
          const parsed = await sandbox.parse(batch)
          if (!parsed.value?.includes('tool_result')) throw new Error(parsed.error ?? 'No tool was parsed.')
        }
        return performance.now() - start
      }, BATCH_LINES),
    () =>
      page.evaluate(() => {
        const start = performance.now()
        structuredClone(structuredClone(lines))
        return performance.now() - start
      }),
  )
  compare('Sandboxed parser, 100,000 lines', sandboxed, {
    unit: 'ms',
    baseline,
    of: 'cloned there and back',
    atMost: 4,
  })
})
