import { homedir } from 'node:os'
import { resolve } from 'node:path'

/** The absolute path that an argument names. A shell leaves `~` as it is in quotes, after `=`, and on Windows. */
export function resolveTyped(cwd: string, typed: string): string {
  return resolve(cwd, typed.replace(/^~(?=$|[\\/])/, homedir))
}
