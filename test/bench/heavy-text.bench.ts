import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { expect, test } from '../e2e/support/machine.ts'
import { createRandom, times } from '../support/workload/random.ts'
import { limit } from './support/figures.ts'
import { installProbe, watchKeys } from './support/page-probes.ts'

/** Colouring and the browser's own work go on for a while after the last word. */
const SETTLE_MS = 3000
const numbered = (count, line) => Array.from({ length: count }, (_, at) => line(at)).join('\n')

function noise(bytes) {
  const random = createRandom(1)
  return Buffer.from(times(bytes, () => random.int(0, 255)))
}

/** Each takes its share of the full size. A text is an answer in Markdown, and bytes are what a command prints. */
const CASES = {
  '5 MB of binary noise': (share) => noise(5_000_000 * share),
  'a table of 10,000 rows': (share) =>
    `| Row | File | State |\n|-|-|-|\n${numbered(10_000 * share, (at) => `| ${at} | part-${at}.ts | **done** |`)}`,
  '500 nested quotes': (share) => numbered(500 * share, (at) => `${'>'.repeat(at + 1)} Quote ${at}`),
  'a line of 1 MB': (share) => 'one more word, '.repeat((1_000_000 * share) / 15),
  'a code block of 50,000 lines': (share) => `\`\`\`ts\n${numbered(50_000 * share, (at) => `n += ${at % 10}`)}\n\`\`\``,
}

for (const [name, make] of Object.entries(CASES)) {
  test(`the page’s longest task for ${name}`, async ({ machine }) => {
    const file = join(machine.home, 'text')
    const isPrinted = Buffer.isBuffer(make(0.1))
    if (isPrinted) machine.settings({ agents: { streaming: { command: ['xargs', '-n1', 'cat'] } } })
    else machine.streamingAgent()
    const box = await machine.launch(machine.folder, '--agent', 'streaming')
    await expect(box.composer).toBeVisible()
    await installProbe(box.page)
    await watchKeys(box.page)

    async function longestTask(content, last) {
      writeFileSync(file, content)
      writeFileSync(`${file}-end`, `\n${last}\n`)
      await box.page.evaluate(() => Object.assign(probe, { longestTask: 0 }))
      await box.send(isPrinted ? `${file} ${file}-end` : `tell=${file} items=1 say=${last}`)
      await expect(box.transcript.getByText(new RegExp(`(?<!say=)${last}`))).toBeAttached({ timeout: 120_000 })
      await delay(SETTLE_MS)
      return box.page.evaluate(() => probe.longestTask)
    }

    // Chromium reports no task under 50 ms, so 0 stands for those.
    const target = { unit: 'ms', atMost: 100 }
    await longestTask('An ordinary message comes first.', 'first-ended')
    limit(`Longest task for a tenth of ${name}`, await longestTask(make(0.1), 'tenth-ended'), target)
    limit(`Longest task for ${name}`, await longestTask(make(1), 'whole-ended'), target)
    await box.shot('whole')
  })
}
