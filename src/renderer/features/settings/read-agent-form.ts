import { joinWords, splitWords } from '#core/command-words.ts'
import { fail, ok, type Result } from '#core/result.ts'
import type { AgentSettings } from '#core/settings.ts'

type Variable = [name: string, value: string]

const LINE_BREAK = /\r\n?|\n/g

/** A one-line field cannot hold a line break, so words that have one are shown only approximately. */
export const showWords = (words: string[] = []): string => joinWords(words).replace(LINE_BREAK, '\\n')

function showVariable([name, value]: Variable): string {
  const needsQuotes = /^[\s"']|\s$/.test(value)
  return `${name}=${needsQuotes ? `"${value}"` : value}`.replace(LINE_BREAK, '\\n')
}

export const showVariables = (env: AgentSettings['env'] = {}): string =>
  Object.entries(env).map(showVariable).join('\n')

/** A line as it is pasted from a shell profile or a `.env` file. */
function readVariable(line: string): Variable | undefined {
  const [, name, , value] = /^(?:export\s+)?([^\s=]+)\s*=\s*(["']?)(.*)\2$/.exec(line) ?? []
  return name === undefined || value === undefined ? undefined : [name, value]
}

function readVariables(text: string, before: AgentSettings['env'] = {}): Result<AgentSettings['env']> {
  const untouched = new Map(Object.entries(before).map((variable) => [showVariable(variable), variable]))
  const variables: Variable[] = []
  for (const line of text.split('\n').map((each) => each.trim())) {
    if (line === '' || line.startsWith('#')) continue
    const variable = untouched.get(line) ?? readVariable(line)
    if (!variable) return fail(`“${line}” is not NAME=value.`)
    variables.push(variable)
  }
  return ok(variables.length > 0 ? Object.fromEntries(variables) : undefined)
}

const readWords = (text: string, before: string[] = []) => (text === showWords(before) ? ok(before) : splitWords(text))

/** An agent's settings with the form's fields applied. What is not shown, or not edited, stays as it was. */
export function readAgentForm(form: FormData, before: AgentSettings): Result<AgentSettings> {
  const field = (name: string) => String(form.get(name) ?? '').trim()
  const custom = form.has('command')
  const words = custom ? readWords(field('command'), before.command) : readWords(field('args'), before.args)
  if (!words.ok) return fail(`In the ${custom ? 'command' : 'arguments'}, ${words.error}.`)
  const env = readVariables(field('env'), before.env)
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
