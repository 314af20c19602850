import { execFile } from 'node:child_process'
import { existsSync } from 'node:fs'
import { delimiter, isAbsolute } from 'node:path'
import { promisify } from 'node:util'
import which from 'which'
import { fail, messageOf, ok, type Result } from '#core/result.ts'
import { oneLine } from '#core/text.ts'
import { type Bundle, vendoredFile } from '../../../system/bundle.ts'
import type { Environment } from '../environment.ts'
import type { SandboxTools } from './plan.ts'

const TRIAL_DEADLINE_MS = 20_000
const REASON_CHARS = 200
const NAMESPACES = ['--unshare-user', '--unshare-net', '--unshare-pid', '--ro-bind', '/', '/', '--proc', '/proc']

const FORBIDDEN =
  'The system must let bubblewrap make user namespaces. Most containers do not, and Ubuntu 24.04 needs an AppArmor profile for it.'

async function tryOut({ bwrap, seccomp }: SandboxTools): Promise<Result<void>> {
  // Root needs this capability to make the inner namespace.
  const rights = ['--cap-drop', 'ALL', ...(process.geteuid?.() === 0 ? ['--cap-add', 'CAP_SETFCAP'] : [])]
  const args = ['--dev-bind', '/', '/', '--', bwrap, ...NAMESPACES, ...rights, '--', seccomp, '/bin/sh', '-c', ':']
  try {
    await promisify(execFile)(bwrap, args, { timeout: TRIAL_DEADLINE_MS, env: {} })
    return ok()
  } catch (error) {
    const said = error instanceof Error && 'stderr' in error && error.stderr ? String(error.stderr) : messageOf(error)
    return fail(`A trial failed with “${oneLine(said, REASON_CHARS)}”. ${FORBIDDEN}`)
  }
}

async function findLinuxTools(env: Environment, bundle: Bundle): Promise<Result<SandboxTools>> {
  // A relative entry would let a project bring its own.
  const path = (env.PATH ?? '').split(delimiter).filter(isAbsolute).join(delimiter) || '/usr/bin'
  const [bwrap, socat] = await Promise.all(['bwrap', 'socat'].map((name) => which(name, { path, nothrow: true })))
  if (!bwrap || !socat) {
    const missing = [...(bwrap ? [] : ['bubblewrap']), ...(socat ? [] : ['socat'])]
    return fail(`Install ${missing.join(' and ')}, for example with “sudo apt-get install ${missing.join(' ')}”.`)
  }
  const seccomp = vendoredFile(bundle, `apply-seccomp-${process.arch}`)
  if (!existsSync(seccomp))
    return fail(`Signalbox has no system call filter for ${process.arch}: ${seccomp} is missing.`)
  const tools = { bwrap, socat, seccomp }
  const trial = await tryOut(tools)
  return trial.ok ? ok(tools) : trial
}

/** Whether a process can be confined on this machine. The error says what is missing. macOS needs no tools. */
export async function checkSandbox(env: Environment, bundle: Bundle): Promise<Result<SandboxTools | undefined>> {
  if (process.platform === 'linux') return findLinuxTools(env, bundle)
  return process.platform === 'darwin' ? ok(undefined) : fail('It needs Linux or macOS.')
}
