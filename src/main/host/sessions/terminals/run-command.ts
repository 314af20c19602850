import { ok } from '#core/result.ts'
import { childEnvironment, keyOf } from '../../processes/child-environment.ts'
import { PORT_VARIABLE } from '../../processes/process-list.ts'
import type { FindProgram } from './restartable-terminal.ts'

const SCRIPT = /^(?:npm|pnpm|yarn|bun|deno|make|just)(?: run| task)? +(\w[\w:-]{0,19})(?![\w:./-])/
/** Shows the command as a shell would have, since nobody typed it. */
const SHOW_AND_RUN = `printf '\\033[2m$\\033[m %s\\n' "$1"; exec /bin/sh -c -- "$1"`

/** What a run command's tab is called: `dev` for `npm run dev`. */
export function runNameOf(command: string): string {
  const last = command.split('&&').at(-1) ?? ''
  return SCRIPT.exec(last.trim())?.[1] ?? 'run'
}

/** In the system's shell, as the project's set-up command is, so that it means the same for every user. */
export function runProgram(command: string): FindProgram {
  return async (login) => {
    const env = childEnvironment(login, { PORT: login[PORT_VARIABLE] })
    if (process.platform !== 'win32') {
      return ok({ env, executable: { file: '/bin/sh', args: ['-c', SHOW_AND_RUN, 'sh', command] } })
    }
    // node-pty would escape the command's quotes in a way that cmd does not read, so it goes through a variable.
    const file = env[keyOf(env, 'ComSpec', 'win32')] ?? 'C:\\Windows\\System32\\cmd.exe'
    const args = ['/d', '/c', 'call', '%SIGNALBOX_RUN_COMMAND%']
    return ok({ env: { ...env, SIGNALBOX_RUN_COMMAND: command }, executable: { file, args } })
  }
}
