import { KEY_VARIABLE } from '#core/builder.ts'
import { ok } from '#core/result.ts'
import { childEnvironment } from '../processes/child-environment.ts'
import { findExecutable } from '../processes/executable.ts'
import { findShell } from '../terminals/command.ts'
import type { FindProgram } from '../terminals/shell.ts'

/** On a terminal, a pager would wait for a key and a development server would open the user's browser. */
const UNATTENDED = { PAGER: 'cat', GIT_PAGER: 'cat', BROWSER: 'none' }

/** Not the user's own shell: models write bash, and that is also what the guard has judged. */
export function commandProgram(command: string): FindProgram {
  return async (login) => {
    // What a command prints is logged, so Signalbox's own key is withheld. A vendor's is the user's, and the project may need it.
    const env = childEnvironment(login, { ...UNATTENDED, [KEY_VARIABLE]: undefined })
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
