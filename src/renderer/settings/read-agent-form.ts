import { splitWords } from '#core/command-words.ts'
import { fail, ok, type Result } from '#core/result.ts'
import type { AgentSettings } from '#core/settings.ts'

/** Lines as they are pasted from a shell profile or a `.env` file. */
function readVariables(text: string): Result<Record<string, string> | undefined> {
  const variables: [string, string][] = []
  for (const line of text.split('\n').map((each) => each.trim())) {
    if (line === '' || line.startsWith('#')) continue
    const [, name, , value] = /^(?:export\s+)?([^\s=]+)\s*=\s*(["']?)(.*)\2$/.exec(line) ?? []
    if (name === undefined || value === undefined) return fail(`“${line}” is not NAME=value.`)
    variables.push([name, value])
  }
  return ok(variables.length > 0 ? Object.fromEntries(variables) : undefined)
}

/** An agent's settings with the form's fields applied. What the form does not show stays as it was. */
export function readAgentForm(form: FormData, before: AgentSettings): Result<AgentSettings> {
  const field = (name: string) => String(form.get(name) ?? '').trim()
  const custom = form.has('command')
  const words = splitWords(field(custom ? 'command' : 'args'))
  if (!words.ok) return fail(`In the ${custom ? 'command' : 'arguments'}, ${words.error}.`)
  const env = readVariables(field('env'))
  if (!env.ok) return env
  const list = words.value.length > 0 ? words.value : undefined
  if (!custom) return ok({ ...before, path: field('path') || undefined, args: list, env: env.value })
  if (!list || !field('name')) return fail('An agent needs a name and a command.')
  const protocol = field('protocol') === 'acp' ? 'acp' : 'lines'
  const artifacts = form.has('artifacts') || undefined
  return ok({ ...before, name: field('name'), command: list, protocol, artifacts, env: env.value })
}

/** A type for a new agent, made from its name and unlike those that are taken. */
export function newAgentType(name: string, taken: readonly string[]): string {
  const base =
    name
      .toLowerCase()
      .normalize('NFD')
      .replace(/\p{M}/gu, '')
      .match(/[a-z0-9]+/g)
      ?.join('-')
      .slice(0, 50) ?? 'agent'
  let type = base
  for (let n = 2; taken.includes(type); n++) type = `${base}-${n}`
  return type
}
