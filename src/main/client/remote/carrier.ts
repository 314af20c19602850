import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { basename } from 'node:path'
import type { Readable, Writable } from 'node:stream'
import { setTimeout as delay } from 'node:timers/promises'
import { fail, messageOf, ok, type Result } from '#core/result.ts'
import type { HostSettings } from '#core/settings.ts'
import { oneLine, tail } from '#core/text.ts'
import type { Environment } from '../../host/processes/environment.ts'
import { findExecutable } from '../../host/processes/executable.ts'
import { prepareSsh } from './ssh.ts'
import { lasting, passing, type Trouble } from './trouble.ts'

/** Room for ssh's whole warning about a changed key. */
const STDERR_CHARS = 8000
const SAID_CHARS = 400
/** What a program printed last can arrive just after its output has closed. */
const LAST_WORDS_MS = 500

const CHANGED_KEY = /REMOTE HOST IDENTIFICATION HAS CHANGED|REVOKED HOST KEY/
/** Trying these again would ask the user again, or lock the account. */
const REFUSED = /Permission denied \(|Too many authentication failures|Host key verification failed/

/** These need their own variables to reach a container, and pass none on. */
const CONTAINER_CLIENT = /^(docker|podman|nerdctl|kubectl|oc)(\.exe)?$/i
/** All that any other command gets, since it may hand its whole environment to the host. */
const BASIC_VARIABLE = /^(PATH|PATHEXT|HOME|USER|LOGNAME|LANG|TMPDIR|XDG_RUNTIME_DIR|USERPROFILE|SYSTEMROOT|TEMP)$/i

/** The process whose stdio reaches a shell on the other machine: ssh, or the user's command. */
export interface Carrier {
  input: Writable
  output: Readable
  /** Why it has ended, from what it printed. */
  explain(): Promise<Trouble>
  /** What it has printed so far is no reason for a later end. */
  forgetWarnings(): void
  end(): void
}

function explain(program: string, stderr: string): Trouble {
  if (CHANGED_KEY.test(stderr)) {
    const entry = /Offending \S+ key in (.*)/.exec(stderr)?.[1]?.trim() ?? 'known_hosts'
    return lasting(
      'Its host key has changed, so the connection was refused: someone may be posing as that machine. ' +
        `If you know why it changed, remove the old key from ${oneLine(entry, SAID_CHARS)}.`,
    )
  }
  const lines = stderr.trim().split(/[\r\n]+/)
  const said = oneLine(tail(lines.slice(-3).join(' · '), SAID_CHARS), SAID_CHARS)
  if (REFUSED.test(stderr)) return lasting(`ssh could not sign in: ${said}`)
  return passing(said ? `${program} ended: ${said}` : `${program} ended, and did not say why.`)
}

function environmentFor(program: string, own: Environment): Environment {
  if (CONTAINER_CLIENT.test(basename(program))) return own
  return Object.fromEntries(Object.entries(own).filter(([name]) => BASIC_VARIABLE.test(name)))
}

/** Starts `sh` on the other machine. It is one word, so every login shell and every prefix reads it alike. */
export async function startCarrier(
  { ssh, command = [] }: HostSettings,
  own: Environment,
): Promise<Result<Carrier, Trouble>> {
  const [program = '', ...prefix] = ssh ? ['ssh'] : command
  const found = await findExecutable(program, own)
  if (!found.ok) return fail(lasting(`${program} was not found on this machine. Install it, or give its full path.`))
  const { file } = found.value
  const prepared = ssh ? await prepareSsh(file, ssh, own) : { args: prefix, env: environmentFor(program, own) }
  if (!prepared) return fail(lasting('Its ssh arguments name no machine, or have an option that ssh does not know.'))
  const { args, env } = prepared
  // In a session of its own, Ctrl-C does not end it before a subcommand has asked the host to stop.
  const detached = process.platform !== 'win32'
  const child = spawn(file, [...found.value.args, ...args, 'sh'], { env, detached, windowsHide: true })
  try {
    await once(child, 'spawn')
  } catch (error) {
    return fail(lasting(`${program} could not be started: ${messageOf(error)}.`))
  }

  let stderr = ''
  child.stderr.setEncoding('utf8').on('data', (text) => {
    stderr = tail(stderr + text, STDERR_CHARS)
  })
  const hasSaidAll = new Promise((resolve) => child.stderr.once('close', resolve))
  // A pipe that breaks also closes the output.
  child.stdin.on('error', () => {})
  child.on('error', () => {})

  return ok({
    input: child.stdin,
    output: child.stdout,
    async explain() {
      await Promise.race([hasSaidAll, delay(LAST_WORDS_MS)])
      return explain(program, stderr)
    },
    forgetWarnings() {
      stderr = ''
    },
    end() {
      for (const pipe of [child.stdin, child.stdout, child.stderr]) pipe.destroy()
      child.kill()
      child.unref()
    },
  })
}
