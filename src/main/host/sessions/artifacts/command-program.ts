import { KEY_VARIABLE } from '#core/builder.ts'
import { ok } from '#core/result.ts'
import { childEnvironment } from '../../processes/child-environment.ts'
import type { Environment } from '../../processes/environment.ts'
import { findExecutable } from '../../processes/executable.ts'
import { AGENT_SESSION_VARIABLE } from '../../processes/process-list.ts'
import { findShell } from '../terminals/command.ts'
import type { FindProgram } from '../terminals/restartable-terminal.ts'

/** On a terminal, a pager would wait for a key and a development server would open the user's browser. */
const UNATTENDED = { PAGER: 'cat', GIT_PAGER: 'cat', BROWSER: 'none' }

/** The names of the variables that hold the key of the session's model. */
export type SecretVariables = (env: Environment) => Promise<string[]>

/** Not the user's own shell: models write bash, and that is also what the guard has judged. */
export function commandProgram(command: string, secretVariables: SecretVariables, session: string): FindProgram {
  return async (login) => {
    // The model writes these commands and reads what they print, so it must not be able to get at its own key.
    const withheld = [KEY_VARIABLE, ...(await secretVariables(login))].map((name) => [name, undefined])
    const env = childEnvironment(login, {
      ...UNATTENDED,
      ...Object.fromEntries(withheld),
      [AGENT_SESSION_VARIABLE]: session,
    })
    if (process.platform !== 'win32') {
      const bash = await findExecutable('bash', env)
      return ok({ env, executable: { file: bash.ok ? bash.value.file : '/bin/sh', args: ['-c', '--', command] } })
    }
    const shell = await findShell(login)
    if (!shell.ok) return shell
    const { file, args } = shell.value.executable
    return ok({ env, executable: { file, args: [...args, /cmd\.exe$/i.test(file) ? '/c' : '-Command', command] } })
  }
}
