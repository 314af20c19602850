import { userInfo } from 'node:os'

/** The shell of the user's account, for when `SHELL` is not set. */
export function accountShell(): string {
  try {
    return userInfo().shell || '/bin/sh'
  } catch {
    // A user id with no account, as in some containers.
    return '/bin/sh'
  }
}
