import { execFile } from 'node:child_process'
import { tmpdir } from 'node:os'
import { z } from 'zod'
import { parseJson } from '#core/json.ts'
import { fail, ok, type Result } from '#core/result.ts'
import { oneLine } from '#core/text.ts'
import { childEnvironment, type Environment } from '../../../processes/environment.ts'
import { findExecutable } from '../../../processes/executable.ts'

const DEADLINE_MS = 60_000
/** A long job's log. */
const MAX_OUTPUT_BYTES = 128 * 1024 * 1024
const ERROR_CHARS = 400
/** Polling stops with this much of the quota left, which the user's other tools share. */
const SPARED_QUOTA = 100
/** The code with which `gh` says that nobody is signed in. */
const SIGNED_OUT_EXIT = 4

const NO_GH = 'The GitHub CLI was not found. Install “gh” from https://cli.github.com, then run “gh auth login”.'
const OFFLINE =
  /error connecting to|dial (tcp|unix)|no such host|timeout|connection (refused|reset)|network is unreachable/i
/** Whatever the user's shell sets, the output is plain and `gh` asks nothing. */
const PLAIN = {
  GH_PROMPT_DISABLED: '1',
  GH_NO_UPDATE_NOTIFIER: '1',
  NO_COLOR: '1',
  CLICOLOR_FORCE: '',
  GH_FORCE_TTY: '',
  GH_DEBUG: '',
}
const CLOCK = new Intl.DateTimeFormat('en', { timeStyle: 'short' })

const graphqlAnswer = z.object({
  data: z.unknown().optional(),
  errors: z
    .array(z.object({ type: z.string().optional(), message: z.string(), path: z.array(z.unknown()).default([]) }))
    .default([]),
})

interface Exit {
  code: number
  stdout: string
  stderr: string
}

/** Reaches GitHub through the user's own `gh`, which keeps their sign-in. */
export interface Gh {
  knowsHost(host: string): Promise<boolean>
  quietUntil(host: string): number
  /** A part that is not found is null in the answer, and fails only if `schema` needs it. */
  query<Value>(host: string, query: string, variables: object, schema: z.ZodType<Value>): Promise<Result<Value>>
  text(host: string, path: string): Promise<Result<string>>
}

export function createGh(loginEnvironment: () => Promise<Environment>, closing: AbortSignal): Gh {
  const quiet = new Map<string, number>()

  async function run(args: string[], input = ''): Promise<Result<Exit>> {
    const login = await loginEnvironment()
    const program = await findExecutable('gh', login)
    if (!program.ok) return fail(NO_GH)
    const options = {
      // In a repository, `gh` would run git and read its configuration.
      cwd: tmpdir(),
      env: childEnvironment(login, PLAIN),
      timeout: DEADLINE_MS,
      maxBuffer: MAX_OUTPUT_BYTES,
      signal: closing,
      windowsHide: true,
    }
    return new Promise((resolve) => {
      const child = execFile(program.value.file, [...program.value.args, ...args], options, (error, stdout, stderr) => {
        const code = typeof error?.code === 'number' ? error.code : Number(error !== null)
        resolve(ok({ code, stdout, stderr: error?.killed ? 'timeout' : stderr || (error?.message ?? '') }))
      })
      // It may fail before it reads, which its exit code reports.
      child.stdin?.on('error', () => {}).end(input)
    })
  }

  function outOfQuota(host: string): Result<never> {
    const until = quiet.get(host) ?? 0
    const when = until > Date.now() ? `at ${CLOCK.format(until)}` : 'in a minute'
    return fail(`Your quota on ${host} is used up. Signalbox asks again ${when}.`)
  }

  function explain(host: string, { code, stderr }: Exit): Result<never> {
    if (code === SIGNED_OUT_EXIT || /HTTP 401/.test(stderr)) {
      return fail(`You are not signed in to ${host}. Run “gh auth login --hostname ${host}” in a terminal.`)
    }
    if (/rate limit/i.test(stderr)) return outOfQuota(host)
    if (OFFLINE.test(stderr)) return fail(`${host} cannot be reached. Check your connection, then try again.`)
    return fail(`${host} refused that: ${oneLine(stderr.replace(/^gh: /, ''), ERROR_CHARS)}`)
  }

  function noteQuota(host: string, headers: string): void {
    const header = (name: string) => Number(new RegExp(`^${name}: (\\d+)`, 'im').exec(headers)?.[1])
    if (header('retry-after') > 0) quiet.set(host, Date.now() + header('retry-after') * 1000)
    else if (header('x-ratelimit-remaining') < SPARED_QUOTA) quiet.set(host, header('x-ratelimit-reset') * 1000 || 0)
    else quiet.delete(host)
  }

  return {
    quietUntil: (host) => quiet.get(host) ?? 0,

    // `gh` would send an enterprise token to any host that it is given, so it is given only those that the user set up.
    async knowsHost(host) {
      if (host === 'github.com' || host.endsWith('.ghe.com') || host === (await loginEnvironment()).GH_HOST) return true
      const user = await run(['config', 'get', `--host=${host}`, 'user'])
      return user.ok && user.value.code === 0 && user.value.stdout.trim() !== ''
    },

    async query(host, query, variables, schema) {
      // Everything that a person wrote goes as JSON on stdin, where no character is special.
      const exit = await run(
        ['api', 'graphql', `--hostname=${host}`, '--include', '--input=-'],
        JSON.stringify({ query, variables }),
      )
      if (!exit.ok) return exit
      const [headers = '', ...rest] = exit.value.stdout.split(/\r?\n\r?\n/)
      if (rest.length > 0) noteQuota(host, headers)
      const answer = graphqlAnswer.safeParse(parseJson(rest.join('\n\n'))).data
      const errors = answer?.errors ?? []
      if (errors.some(({ type }) => type?.startsWith('RATE_LIMIT'))) return outOfQuota(host)
      const data = schema.safeParse(answer?.data)
      // A fine-grained token may not read checks, and the rest of the answer is still good.
      const isWholeEnough = errors.every(({ type, path }) => type === 'NOT_FOUND' || path.includes('statusCheckRollup'))
      if (data.success && isWholeEnough) return ok(data.data)
      if (errors[0]) return fail(`${host} refused that: ${oneLine(errors[0].message, ERROR_CHARS)}`)
      return exit.value.code === 0
        ? fail(`${host} gave an answer that Signalbox cannot read.`)
        : explain(host, exit.value)
    },

    async text(host, path) {
      const args = ['api', `--hostname=${host}`, path]
      let exit = await run(args)
      // Newer releases hold back a coloured log unless they are told that it goes to no terminal. Older ones lack the flag.
      if (exit.ok && exit.value.stderr.includes('--allow-escape-sequences'))
        exit = await run([...args, '--allow-escape-sequences'])
      if (!exit.ok) return exit
      return exit.value.code === 0 ? ok(exit.value.stdout) : explain(host, exit.value)
    },
  }
}
