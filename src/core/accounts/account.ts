/** Names the sign-in that an agent has by itself, wherever an account can be chosen. No record holds it. */
export const DEFAULT_ACCOUNT = 'default'

export const isAccountName = (name: string): boolean =>
  /^[\p{L}\p{N}][\p{L}\p{N}_.@+-]{0,63}$/u.test(name) && name.toLowerCase() !== DEFAULT_ACCOUNT

/** What the agent's own command says of an account. */
export interface SignIn {
  state: 'signed-in' | 'signed-out' | 'unknown'
  /** Who it is, or why that is not known. */
  detail?: string
}

/** A folder in which an agent keeps a sign-in and a history of its own. */
export interface AccountInfo {
  name: string
  agent: string
  folder: string
  /** It gets the settings, rules, skills and MCP servers of the agent's default account. */
  shares: boolean
  /** What it would share, but has a file or folder of its own for. */
  keepsOwn: string[]
  /** Missing until someone has asked. */
  signIn?: SignIn
}

/** As in "Claude Code · work". */
export const withAccount = (agentName: string, account: string | undefined): string =>
  account === undefined ? agentName : `${agentName} · ${account}`
