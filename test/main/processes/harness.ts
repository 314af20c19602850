import { execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { expect, onTestFinished, vi } from 'vitest'
import { spawnAgent } from '#main/host/processes/agent-process.ts'
import { NODE } from '../../support/plain-node.ts'
import { programPath } from '../../support/programs.ts'

const relayScript = programPath('relay')
export const fakeAgent = { file: NODE, args: [join(import.meta.dirname, '../../support/fake-agent.mjs')] }
export const fakeEnv = { ELECTRON_RUN_AS_NODE: '1' }

export const until = (check) => vi.waitFor(check, { timeout: 45_000, interval: 20 })

export function scratchFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'sb-')))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }))
  return folder
}

export function writeScript(file, body, mode = 0o755) {
  mkdirSync(dirname(file), { recursive: true })
  writeFileSync(file, body, { mode })
  return file
}

/** Asks `ps`, not the code under test. */
export function isAlive(pid) {
  const rows = execFileSync('/bin/ps', ['-ax', '-o', 'pid=,state='], { encoding: 'utf8' })
  return new RegExp(`^\\s*${pid}\\s+[^Z\\s]`, 'm').test(rows)
}

/** The relay, the agent and its children, from what the steps `describe` and `detach` printed. */
export function pidsIn(lines) {
  const { pid, ppid } = JSON.parse(lines.find((line) => line.startsWith('{')))
  const children = lines.filter((line) => line.startsWith('child ')).map((line) => Number(line.slice(6)))
  return { relay: ppid, agent: pid, children, all: [ppid, pid, ...children] }
}

export function optionsFor(steps, more = {}) {
  return { relayScript, executable: fakeAgent, args: steps, cwd: tmpdir(), env: fakeEnv, ...more }
}

export async function startFake(steps, more = {}) {
  const lines = { stdout: [], stderr: [] }
  const overflows = []
  const result = await spawnAgent({
    onLines: (stream, batch) => lines[stream].push(...batch),
    onOverflow: (stream, bytes) => overflows.push({ stream, bytes }),
    ...optionsFor(steps, more),
  })
  if (!result.ok) throw new Error(result.error)
  const agent = result.value
  onTestFinished(async () => {
    agent.stop()
    await agent.exited
  })
  const texts = (stream = 'stdout') => lines[stream].map(({ text }) => text)
  const printed = (text) => until(() => expect(texts()).toContain(text))
  return { agent, lines, overflows, texts, printed }
}
