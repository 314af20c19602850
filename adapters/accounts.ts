import type { SignIn } from '#core/accounts/account.ts'

/** How an agent keeps several sign-ins. An account is a folder that the variable of its history's home names. */
export interface AccountSupport {
  /** Variables that hold a key or a token, and outrank the folder's sign-in. */
  keyVariables: string[]
  /** If its settings can name a key too: the arguments that make `status` pass over that. */
  withoutSettingsKeys?: string[]
  /** The settings, rules, skills and MCP servers in the folder. A folder's name ends in a slash. */
  shared: string[]
  /** The agent's own command that says who is signed in. */
  status: {
    args: string[]
    read(ended: { code: number; stdout: string; stderr: string }): SignIn
  }
}
