import { readPlainLine } from '#core/shell/plain-line.ts'

/** A program called `bash` in any other folder could do anything, so its name must stay in the line. */
const SYSTEM_SHELL = /^(?:(?:\/usr(?:\/local)?|\/opt\/homebrew|\/run\/current-system\/sw)?\/bin\/)(?:ba|z|da)?sh$/
/** Quoting does not depend on where a line runs. */
const ANYWHERE = { cwd: '/', home: '~' }

/** The script inside Codex's `/bin/bash -lc '…'`, or the whole line if it is not exactly that. */
export function scriptOf(line: string): string {
  const [command, ...others] = readPlainLine(line, ANYWHERE) ?? []
  if (!command || others.length > 0 || command.globs.length > 0 || command.inputs.length > 0) return line
  if (command.variables.length > 0) return line
  const [shell = '', flag = '', script, ...rest] = command.words
  const isShellCall = SYSTEM_SHELL.test(shell) && /^-l?c$/.test(flag) && rest.length === 0
  return isShellCall && script !== undefined ? script : line
}
