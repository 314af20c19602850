import { randomUUID } from 'node:crypto'
import { basename } from 'node:path'
import { fail, messageOf, ok, type Result } from '#core/result.ts'
import { accountShell } from './account-shell.ts'
import { type Environment, withoutAdditions } from './child-environment.ts'
import { probe } from './probe.ts'

export { childEnvironment, type Environment } from './child-environment.ts'

/** Profiles that load nvm, conda and a prompt theme take several seconds; past this, one is waiting for something. */
const SHELL_DEADLINE_MS = 15_000

const SYSTEM_FOLDER = /^(\/usr(\/local)?)?\/s?bin\/?$/

export interface LoginEnvironment {
  env: Environment
  /** Why the shell gave no answer, when the app's own environment stands in. */
  problem?: string
}

/** The environment that the user has in a terminal, which an app started from the desktop lacks. Never rejects. */
export async function readLoginEnvironment(
  started: NodeJS.ProcessEnv = process.env,
  deadlineMs = SHELL_DEADLINE_MS,
): Promise<LoginEnvironment> {
  const defined = Object.entries(started).filter((entry): entry is [string, string] => entry[1] !== undefined)
  const own = withoutAdditions(Object.fromEntries(defined), process.platform)
  if (process.platform === 'win32') return { env: own }

  const shell = own.SHELL || accountShell()
  const login = await askShell(shell, own, deadlineMs)
  if (login.ok) return { env: mergeEnvironments(own, withoutAdditions(login.value, process.platform)) }
  return {
    env: own,
    problem: `Your shell (${shell}) ${login.error}, so what its profile sets up may be missing. Check the profile and try again.`,
  }
}

/** The command is one quoted word for /bin/sh, which reads the same in bash, zsh, fish, Nushell and csh. */
export function shellArguments(shell: string, marker: string): string[] {
  const command = `/bin/sh -c 'printf ${marker}; /usr/bin/env -0 && printf ${marker}'`
  // Interactive too, since nvm and its like install themselves in .bashrc. csh accepts -l only on its own.
  return /^t?csh$/.test(basename(shell)) ? ['-i', '-c', command] : ['-i', '-l', '-c', command]
}

/** What the app was started with wins: a key exported or a virtualenv activated in a terminal is the later choice. */
export function mergeEnvironments(own: Environment, login: Environment): Environment {
  const ownPath = own.PATH?.split(':') ?? []
  const system = ownPath.findIndex((entry) => SYSTEM_FOLDER.test(entry))
  const chosen = system === -1 ? ownPath : ownPath.slice(0, system)
  const path = new Set([...chosen, ...(login.PATH?.split(':') ?? []), ...ownPath].filter(Boolean))
  const env: Environment = { ...login, ...own, PATH: [...path].join(':') }
  // Every desktop sets this one, and a profile replaces it to use another key agent.
  if (login.SSH_AUTH_SOCK) env.SSH_AUTH_SOCK = login.SSH_AUTH_SOCK
  return env
}

async function askShell(shell: string, env: Environment, deadlineMs: number): Promise<Result<Environment>> {
  const marker = randomUUID()
  const outcome = await probe(shell, shellArguments(shell, marker), env, deadlineMs)
  switch (outcome.type) {
    case 'timed-out':
      return fail(`did not finish starting in ${deadlineMs / 1000} seconds`)
    case 'failed':
      return fail(`could not be started (${messageOf(outcome.error)})`)
    case 'exited': {
      // The last pair of markers: a profile may echo the command, markers and all, before it runs.
      const parts = outcome.stdout.split(marker)
      const listing = parts.slice(1, -1).findLast((part) => part.endsWith('\0'))
      return listing
        ? ok(parseListing(listing))
        : fail(`ended with code ${outcome.code} before it gave its environment`)
    }
  }
}

function parseListing(listing: string): Environment {
  const env: Environment = {}
  for (const entry of listing.split('\0')) {
    const equals = entry.indexOf('=')
    if (equals > 0) env[entry.slice(0, equals)] = entry.slice(equals + 1)
  }
  return env
}
