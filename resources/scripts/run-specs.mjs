// Has an agent review each spec of a repository, and then builds and merges them all.
// Usage: node run-specs.mjs AGENT [FOLDER] [--review]
import { readdirSync, readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { connect, must } from 'signalbox/client'

/** @import { BatchView } from 'signalbox/client' */

const { values, positionals } = parseArgs({ options: { review: { type: 'boolean' } }, allowPositionals: true })
const [agent = 'claude_local', typed = '.'] = positionals
const folder = resolve(typed)
const signalbox = await connect()

async function reviewSpecs() {
  const adapter = await signalbox.adapter(agent)
  for (const name of readdirSync(join(folder, 'specs')).filter((each) => each.endsWith('.md'))) {
    const prompt = readFileSync(join(folder, 'specs', name), 'utf8')
    const { data, error } = await adapter.runSpecReviewAgent({ cwd: folder, prompt })
    if (!data?.ready) throw new Error(`${name} is not ready: ${data?.summary ?? error}`)
  }
}

/** @returns {Promise<BatchView>} */
async function buildSpecs() {
  must(await signalbox.call('subscribe', { topics: ['workstreams'] }))
  const { id } = must(await signalbox.call('startBatch', { folder, agent, mode: 'auto', atOnce: 2, review: false }))
  return new Promise((done, failed) => {
    /** @param {BatchView} batch */
    const look = (batch) => batch.id === id && batch.state !== 'running' && done(batch)
    signalbox.on('batch', look)
    signalbox.closed.then(() => failed(new Error('Signalbox has closed.')))
    // It may have ended before this listened.
    signalbox.call('listBatches', {}).then((listed) => listed.ok && listed.value.forEach(look))
  })
}

try {
  if (values.review) await reviewSpecs()
  const { workstreams } = await buildSpecs()
  for (const { id, state, problem = '' } of workstreams) console.log(`${id}: ${state} ${problem}`.trim())
  process.exitCode = workstreams.every(({ state }) => state === 'merged') ? 0 : 1
} finally {
  signalbox.close()
}
