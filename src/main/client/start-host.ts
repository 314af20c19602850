import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { fail, messageOf, ok, type Result } from '#core/result.ts'
import type { Paths } from '../system/paths.ts'

/** Resolves when a host listens, be it the new one or another that got there first. */
export async function startDetachedHost(paths: Paths, program: string, args: string[]): Promise<Result<void>> {
  const child = spawn(program, args, {
    // The caller's folder may be a worktree that is about to be removed.
    cwd: paths.data,
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
    detached: true,
    windowsHide: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  })
  try {
    await once(child, 'spawn')
    for await (const line of createInterface(child.stdout)) return line === '' ? ok() : fail(line)
    return fail(`Signalbox ended while it was starting. ${paths.log} may say why.`)
  } catch (error) {
    return fail(`Signalbox could not be started (${messageOf(error)}). Try again, and reinstall it if this goes on.`)
  } finally {
    child.stdout?.destroy()
    child.unref()
  }
}
