import type { AgentSettings, Settings } from '#core/settings.ts'
import type { Format } from '#core/transcript/entry.ts'
import { plainText } from '#core/transcript/plain-text.ts'
import type { Adapter } from './adapter.ts'
import { claudeAdapter } from './claude/index.ts'
import { openHandsFormat } from './openhands/parser.ts'
import { createProcessAdapter } from './process/index.ts'

export const builtInAdapters: readonly Adapter[] = [claudeAdapter]

function defineAdapter(id: string, { name = id, command: [command, ...args] = [] }: AgentSettings): Adapter[] {
  return command === undefined ? [] : [createProcessAdapter({ id, name, command, args })]
}

/** The built-in agents, then those that the user defined by giving a command. */
export function adaptersFor(agents: Settings['agents']): Adapter[] {
  const defined = Object.entries(agents).filter(([id]) => !builtInAdapters.some((adapter) => adapter.id === id))
  return [...builtInAdapters, ...defined.flatMap(([id, own]) => defineAdapter(id, own))]
}

const formats = [...builtInAdapters.map(({ format }) => format), openHandsFormat]

/** A run in a format that this release does not know still reads, as plain text. */
export function formatOf(id: string): Format {
  return formats.find((format) => format.id === id) ?? plainText
}
