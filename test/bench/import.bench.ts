import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { rmSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { ELECTRON, expect, MAIN, test } from '../e2e/support/machine.ts'
import { generateHistory } from '../support/gen-history.ts'
import { compare, median } from './support/figures.ts'
import { BIG_MB } from './support/size.ts'
import { memoryMb, untilQuiet } from './support/usage.ts'

const READ_AND_PARSE = fileURLToPath(new URL('bare/read-and-parse.mjs', import.meta.url))
const REPLAYING_AGENT = fileURLToPath(new URL('support/replaying-agent.mjs', import.meta.url))
const USUAL_MB = 68
const ROUNDS = 3
const SAMPLE_MS = 200
const DISK_SHARE = 0.8

const asNode = (machine) => ({ env: { ...machine.env, ELECTRON_RUN_AS_NODE: '1' } })

function databaseMb({ database }) {
  const sizes = ['', '-wal', '-shm'].map((suffix) => statSync(database + suffix, { throwIfNoEntry: false })?.size ?? 0)
  return sizes.reduce((sum, size) => sum + size) / 1e6
}

/** `signalbox import` into an empty database, from its start. It prints its report when every item is stored. */
async function importOnce(machine, file) {
  rmSync(dirname(machine.database), { recursive: true, force: true })
  const start = performance.now()
  const child = spawn(ELECTRON, [join(MAIN, 'cli.js'), 'import', file], asNode(machine))
  const exited = once(child, 'exit')
  let memory = 0
  const sampler = setInterval(() => {
    memory = Math.max(memory, memoryMb(child.pid))
  }, SAMPLE_MS)
  await Promise.race([once(child.stdout, 'data'), exited])
  const stored = performance.now() - start
  clearInterval(sampler)
  expect(await exited).toEqual([0, null])
  return { stored, searchable: performance.now() - start, memory, disk: databaseMb(machine) }
}

test('import, and the size on disk', async ({ machine }) => {
  const usual = generateHistory(join(machine.home, 'usual'), { mb: USUAL_MB })
  const rounds = []
  for (let round = 0; round < ROUNDS; round++) {
    const parsed = Number(spawnSync(ELECTRON, [READ_AND_PARSE, usual.file], asNode(machine)).stdout)
    rounds.push({ parsed, ...(await importOnce(machine, usual.file)) })
  }
  const usually = (figure) => median(rounds.map((round) => round[figure]))
  const raw = { unit: 'MB', of: 'raw', atMost: DISK_SHARE }
  const parsing = { unit: 'ms', baseline: usually('parsed'), of: 'reading and JSON.parse' }
  compare(`Import ${USUAL_MB} MB, until every item is stored`, usually('stored'), { ...parsing, atMost: 4 })
  compare('… until it is searchable', usually('searchable'), { ...parsing, atMost: 12 })
  compare('On disk, imported, with the index', usually('disk'), { ...raw, baseline: usual.bytes / 1e6 })

  const big = await importOnce(machine, generateHistory(join(machine.home, 'big'), { mb: BIG_MB }).file)
  const of = `${USUAL_MB} MB`
  const inProportion = { unit: 'ms', of, atMost: (1.2 * BIG_MB) / USUAL_MB }
  compare(`Import ${BIG_MB} MB`, big.stored, { ...inProportion, baseline: usually('stored') })
  compare('… until it is searchable', big.searchable, { ...inProportion, baseline: usually('searchable') })
  compare('… its peak memory', big.memory, { unit: 'MB', baseline: usually('memory'), of, atMost: 1.5 })
})

test('the size on disk of a streamed session', async ({ machine }) => {
  const { file, turns } = generateHistory(join(machine.home, 'history'), { mb: USUAL_MB })
  machine.settings({ agents: { claude_local: { path: process.execPath, args: [REPLAYING_AGENT, file] } } })
  const box = await machine.launch(machine.folder, '--prompt', 'Go')
  await expect(box.transcript).toContainText(`Replayed ${turns} turns.`, { timeout: 300_000 })
  await untilQuiet(box.app.process().pid)
  const [{ id }] = (await machine.cli('sessions', '--json')).json()
  const { bytes } = await machine.cli('export', id, '--format', 'raw')
  compare('On disk, streamed, with the index and the write-ahead log', databaseMb(machine), {
    unit: 'MB',
    baseline: bytes.length / 1e6,
    of: 'raw',
    atMost: DISK_SHARE,
  })
})
