import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { createParserSandbox } from '#main/host/store/parsers/sandbox.ts'
import { test } from '../e2e/support/machine.ts'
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

test('the example parser in its sandbox', async () => {
  const path = inProject('resources/addons/acme/ui-parser.js')
  const lines = acmeOutput().map((line, index) => [line, new Date(index).toISOString()])
  const sandbox = createParserSandbox(join(process.env.SIGNALBOX_OUT_DIR, 'main/parser-worker.js'))
  const parser = sandbox.open({ file: 'ui-parser.js', source: readFileSync(path, 'utf8') })
  const timed = (work) => () => {
    const start = performance.now()
    work()
    return performance.now() - start
  }

  const [sandboxed, baseline] = await inTurns(
    7,
    timed(() => {
      for (let at = 0; at < lines.length; at += BATCH_LINES) {
        const { outputs, ended } = parser.parse(lines.slice(at, at + BATCH_LINES), false)
        if (!outputs.at(-1)?.includes('tool_result')) throw new Error(ended ?? 'No tool was parsed.')
      }
    }),
    timed(() => structuredClone(structuredClone(lines))),
  )
  sandbox.close()
  compare('Sandboxed parser, 100,000 lines', sandboxed, {
    unit: 'ms',
    baseline,
    of: 'cloned there and back',
    atMost: 4,
  })
})
