import { fail, ok, type Result } from '#core/result.ts'
import { accountShell } from '../../processes/account-shell.ts'
import { childEnvironment, type Environment, keyOf } from '../../processes/child-environment.ts'
import { type Executable, findExecutable, type SearchedSystem } from '../../processes/executable.ts'
import { RUN_ID_VARIABLE } from '../../processes/process-list.ts'

export const EXIT_OSC = 777
const EXIT_REPORT = new RegExp(`\x1b]${EXIT_OSC};[\\w;-]*\x07`)
export const TERM = 'xterm-256color'

/** These describe the terminal that the app was started from. */
const OUTER_TERMINAL =
  /^(COLUMNS|LINES|TERMCAP|COLORFGBG|STY|WINDOW|WINDOWID|TMUX(_PANE)?|TERM_(PROGRAM_VERSION|SESSION_ID)|VTE_VERSION|WT_(SESSION|PROFILE_ID)|(KITTY|ITERM|WEZTERM|KONSOLE)_\w+|LC_TERMINAL\w*)$/

/**
 * A terminal drops unread output when its last user leaves. So this `sh` stays behind the program, reports its code
 * in line with its output, and sleeps until it is ended. It does not wait by reading, which fails after a shell that
 * was killed has left it in the background.
 */
const HOLD = [
  'mark=$1; shift',
  'trap : INT QUIT',
  '"$@"',
  'code=$?',
  'trap - INT QUIT',
  `printf '\\033]${EXIT_OSC};%s;%s\\007' "$mark" $code && exec sleep 2147483647`,
  'exit $code',
].join('; ')

/** What node-pty starts in order to run a program. */
export function heldCommand({ file, args }: Executable, runId: string, platform = process.platform): Executable {
  return platform === 'win32' ? { file, args } : { file: '/bin/sh', args: ['-c', HOLD, 'sh', runId, file, ...args] }
}

/** The exit code, if this is the data of that run's report. */
export function reportedCode(data: string, runId: string): number | undefined {
  return data.startsWith(`${runId};`) ? Number(data.slice(runId.length + 1)) : undefined
}

export const withoutExitReport = (output: string): string => output.replace(EXIT_REPORT, '')

export function terminalEnvironment(env: Environment, runId: string): Environment {
  const own = Object.entries(env).filter(([name]) => !OUTER_TERMINAL.test(name))
  return {
    ...Object.fromEntries(own),
    TERM,
    COLORTERM: 'truecolor',
    TERM_PROGRAM: 'Signalbox',
    [RUN_ID_VARIABLE]: runId,
  }
}

/** The user's shell, as a login shell, with the environment to run it in. */
export async function findShell(
  login: Environment,
  system?: SearchedSystem,
): Promise<Result<{ executable: Executable; env: Environment }>> {
  const platform = system?.platform ?? process.platform
  const windows = platform === 'win32'
  const env = childEnvironment(login, {}, platform)
  const choices = windows
    ? ['pwsh.exe', 'powershell.exe', env[keyOf(env, 'ComSpec', platform)] ?? 'cmd.exe']
    : [env.SHELL || accountShell()]
  for (const choice of choices) {
    const found = await findExecutable(choice, env, undefined, system)
    if (!found.ok) continue
    const { file } = found.value
    const args = windows ? (/(pwsh|powershell)\.exe$/i.test(file) ? ['-NoLogo'] : []) : ['-l']
    return ok({ executable: { file, args }, env })
  }
  const variable = windows ? 'ComSpec' : 'SHELL'
  return fail(`Your shell, ${choices.at(-1)}, is missing or not executable. Install it, or set ${variable} to another.`)
}
