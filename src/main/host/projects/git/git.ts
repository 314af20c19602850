import { spawn } from 'node:child_process'
import { Socket } from 'node:net'
import { devNull } from 'node:os'
import { finished } from 'node:stream/promises'
import { setTimeout as delay, setImmediate as nextTurn } from 'node:timers/promises'
import { tail } from '#core/text.ts'
import { childEnvironment, type Environment } from '../../processes/environment.ts'
import { obstructionOf } from './git-failure.ts'
import { bytesOf, textOf } from './names.ts'

/** The names of a few hundred thousand files. */
const MAX_OUTPUT_BYTES = 32 * 1024 * 1024
/** The end of what git or a hook printed says why it failed. */
const MAX_ERROR_CHARS = 800
/** How long a failure's last words are waited for, when a hook's background child keeps the pipe open. */
const LAST_WORDS_MS = 200

/** These would point git at another repository, or change what a path means. */
const REDIRECTS = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|NAMESPACE|\w+_PATHSPECS)$/
/** Signalbox's own bookkeeping runs no hook, starts no daemon and leaves no shared index behind. */
const UNOBTRUSIVE = [
  `core.hooksPath=${devNull}`,
  'core.fsmonitor=false',
  'core.splitIndex=false',
  'core.safecrlf=false',
  'maintenance.auto=false',
  'submodule.recurse=false',
].flatMap((setting) => ['-c', setting])

interface GitOptions {
  input?: string | Buffer
  env?: Environment
  /** The user asked for this very command, so their hooks run. */
  hooks?: boolean
  /** Is given the end of what git has said on stderr so far. */
  onMessages?(text: string): void
}

/** Gives git's output. It rejects with git's own words, or with the reason of the signal that ended it. */
export type Git = (args: string[], options?: GitOptions) => Promise<Buffer>

const commandOf = (args: string[]): string | undefined => (args[0] === '-c' ? commandOf(args.slice(2)) : args[0])

/** Node's own words for a deadline do not say what missed it. */
function abortError({ reason }: AbortSignal, args: string[]): unknown {
  const isDeadline = reason instanceof DOMException && reason.name === 'TimeoutError'
  return isDeadline ? new Error(`git ${commandOf(args)} ran out of time, and was ended.`) : reason
}

export function gitIn(folder: string, program: string, login: Environment, signal: AbortSignal): Git {
  const base = Object.fromEntries(Object.entries(childEnvironment(login)).filter(([name]) => !REDIRECTS.test(name)))
  return (args, { input, env, hooks, onMessages } = {}) =>
    new Promise((resolve, reject) => {
      if (signal.aborted) return reject(abortError(signal, args))
      const grouped = process.platform !== 'win32'
      const child = spawn(program, ['--no-optional-locks', ...(hooks ? [] : UNOBTRUSIVE), ...args], {
        cwd: folder,
        env: { ...base, ...env },
        // In a group of its own, so that its filters and hooks end with it.
        detached: grouped,
        windowsHide: true,
      })
      const chunks: Buffer[] = []
      let bytes = 0
      let complaint = ''

      function end(reason: unknown): void {
        signal.removeEventListener('abort', abort)
        reject(reason)
        try {
          if (child.pid) process.kill(grouped ? -child.pid : child.pid)
        } catch {
          // It has just gone.
        }
      }
      const abort = () => end(abortError(signal, args))

      signal.addEventListener('abort', abort)
      child.on('error', (error) => end(obstructionOf(folder, '') ?? error))
      child.stdout.on('data', (chunk: Buffer) => {
        bytes += chunk.length
        if (bytes <= MAX_OUTPUT_BYTES) chunks.push(chunk)
        else end(new Error('Git lists too many files here. Add the generated ones to .gitignore.'))
      })
      child.stderr.setEncoding('utf8').on('data', (text: string) => {
        complaint = tail(complaint + text, MAX_ERROR_CHARS)
        onMessages?.(complaint)
      })
      // Not `close`: a child that a hook leaves in the background has git's stderr for as long as it lives.
      const [printed, complained] = [child.stdout, child.stderr].map((pipe) => finished(pipe).catch(() => {}))
      child.on('exit', async (code) => {
        await printed
        signal.removeEventListener('abort', abort)
        if (code !== 0 || onMessages) await Promise.race([complained, delay(LAST_WORDS_MS).then(() => nextTurn())])
        if (child.stderr instanceof Socket) child.stderr.unref()
        const output = Buffer.concat(chunks)
        if (code === 0) return resolve(output)
        // A `pre-push` hook gives its reason on git's own output.
        const said = hooks || complaint.trim() === '' ? tail(output.toString(), MAX_ERROR_CHARS) : ''
        const words = `${said.trim()}\n${complaint}`.trim()
        reject(
          obstructionOf(folder, complaint) ??
            new Error(`git ${commandOf(args)} failed: ${words || `it ended with code ${code}.`}`),
        )
      })
      // Git may fail before it reads, which its exit code reports.
      child.stdin.on('error', () => {}).end(input)
    })
}

/** Git's answer on one line, or nothing if it fails. */
export const ask = (git: Git, ...args: string[]): Promise<string | undefined> => git(args).then(lineOf, () => undefined)

export const commitOf = (git: Git, name: string) => ask(git, 'rev-parse', '--quiet', '--verify', `${name}^{commit}`)

export const fieldsOf = (output: Buffer): string[] => textOf(output).split('\0').slice(0, -1)

export const joinFields = (fields: string[]): Buffer => bytesOf(fields.map((field) => `${field}\0`).join(''))

export const lineOf = (output: Buffer): string => output.toString().replace(/\n$/, '')
