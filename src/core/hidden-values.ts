import { fail, ok, type Result } from './result.ts'
import type { AgentSettings, Settings } from './settings.ts'

// An agent's variables often hold keys, and addons run in the window. So the window learns only their names.

/** Stands for a variable's value. Saved as it is, it keeps that value. */
export const HIDDEN_VALUE = '••••••••'

function hideVariables(agent: AgentSettings): AgentSettings {
  if (!agent.env) return agent
  return { ...agent, env: Object.fromEntries(Object.keys(agent.env).map((name) => [name, HIDDEN_VALUE])) }
}

export function withHiddenValues(settings: Settings): Settings {
  const agents = Object.entries(settings.agents).map(([type, agent]) => [type, hideVariables(agent)])
  return { ...settings, agents: Object.fromEntries(agents) }
}

/** Puts the stored values back into settings that come from the window. */
export function withStoredValues(edited: AgentSettings, stored: AgentSettings | undefined): Result<AgentSettings> {
  if (!edited.env) return ok(edited)
  const storedValues = new Map(Object.entries(stored?.env ?? {}))
  const variables: [string, string][] = []
  for (const [name, typed] of Object.entries(edited.env)) {
    const value = typed === HIDDEN_VALUE ? storedValues.get(name) : typed
    if (value === undefined || (typed !== HIDDEN_VALUE && typed.includes('••'))) {
      return fail(`Type the whole value of ${name}. The dots only stand for a value that is saved under that name.`)
    }
    variables.push([name, value])
  }
  return ok({ ...edited, env: Object.fromEntries(variables) })
}
