import { InvalidArgumentError, Option } from 'commander'

export const DEFAULT_AGENT = 'claude_local'

export function choice<Value extends string>(flags: string, description: string, values: readonly Value[]): Option {
  return new Option(flags, `${description}: ${values.join(', ')}`).argParser((typed) => {
    const value = values.find((known) => known === typed.toLowerCase())
    if (value === undefined) throw new InvalidArgumentError(`Choose one of: ${values.join(', ')}.`)
    return value
  })
}

export const TRUST_HELP = 'let the folder’s own hooks, MCP servers and skills configure the agent, without asking'

/** An unset variable in a script must not pass for a choice. */
export function notBlank(typed: string): string {
  if (typed.trim() === '') throw new InvalidArgumentError('It is empty.')
  return typed
}
