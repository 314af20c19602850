import { type ChildProcess, spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { homedir } from 'node:os'
import type { Readable } from 'node:stream'
import { startDeadline } from '#adapters/deadline.ts'
import { drain } from './drain.ts'
import { checkFolder } from './launch-checks.ts'
import { RUN_ID_VARIABLE } from './process-list.ts'
import { endTree, exitCodeOf, type TreeRoot } from './process-tree.ts'

/** How much of the end of each stream is kept: more than the largest environment that a system allows. */
const MAX_OUTPUT_BYTES = 4 * 1024 * 1024

export type ProbeOutcome =
  | { type: 'exited'; code: number; stdout: string; stderr: string }
  | { type: 'timed-out' }
  | { type: 'failed'; error: unknown }

const running = new Set<ChildProcess>()

/**
 * Runs a short command with no input. Its tree is ended if it passes the deadline, and only then:
 * a shell profile may start an ssh-agent that is meant to stay.
 */
export async function probe(
  file: string,
  args: string[],
  env: Record<string, string>,
  deadlineMs: number,
): Promise<ProbeOutcome> {
  const runId = randomUUID()
  const startedAt = Date.now()
  try {
    const child = spawn(file, args, {
      // Not the app's folder: version managers and profiles act on the files of the one they start in.
      cwd: (await checkFolder(homedir())).ok ? homedir() : undefined,
      env: { ...env, [RUN_ID_VARIABLE]: runId },
      stdio: ['ignore', 'pipe', 'pipe'],
      // An interactive shell would take over the terminal that the app was started from.
      detached: process.platform !== 'win32',
      windowsHide: true,
    })
    if (child.pid === undefined) return { type: 'failed', error: (await once(child, 'error'))[0] }
    const root: TreeRoot = { pid: child.pid, startedAt }
    const stdout = keepTail(child.stdout)
    const stderr = keepTail(child.stderr)
    endWithApp(child)

    const code = await new Promise<number | undefined>((done) => {
      const callOff = startDeadline(deadlineMs, () => done(undefined))
      child.once('exit', (exitCode, signal) => {
        root.endedAt = Date.now()
        callOff()
        done(exitCodeOf(exitCode, signal))
      })
    })
    if (code === undefined) await endTree({ runId, root })
    await drain(child.stdout, child.stderr)
    return code === undefined ? { type: 'timed-out' } : { type: 'exited', code, stdout: stdout(), stderr: stderr() }
  } catch (error) {
    return { type: 'failed', error }
  }
}

function keepTail(stream: Readable): () => string {
  let chunks: Buffer[] = []
  let bytes = 0
  stream.on('error', () => {})
  stream.on('data', (chunk: Buffer) => {
    chunks.push(chunk)
    bytes += chunk.length
    if (bytes < 2 * MAX_OUTPUT_BYTES) return
    chunks = [Buffer.concat(chunks).subarray(-MAX_OUTPUT_BYTES)]
    bytes = MAX_OUTPUT_BYTES
  })
  return () => Buffer.concat(chunks).toString()
}

function endWithApp(child: ChildProcess): void {
  if (running.size === 0) process.on('exit', killRunning)
  running.add(child)
  child.once('exit', () => {
    running.delete(child)
    if (running.size === 0) process.off('exit', killRunning)
  })
}

/** At exit there is no time to list a tree. These children are not reaped yet, so their groups are still theirs. */
function killRunning(): void {
  for (const { pid } of running) {
    try {
      if (pid) process.kill(process.platform === 'win32' ? pid : -pid, 'SIGKILL')
    } catch {
      // It has just gone.
    }
  }
}
