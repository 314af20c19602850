import { parseJson } from '#core/json.ts'
import { createNormaliser } from '#core/parsers/normalise.ts'
import type { Format, Parser } from '#core/transcript/entry.ts'
import type { AgentDefinition } from '../definition.ts'
import { createDriver } from './driver.ts'

function createParser(): Parser {
  const normalise = createNormaliser()
  return {
    parse(line, stream, ts) {
      const { type, entries } = Object(stream === 'stdout' ? parseJson(line) : undefined)
      if (type !== 'show') return []
      const { entries: valid, fault } = normalise(entries)
      return fault ? [{ kind: 'system', ts, level: 'warning', text: `The adapter ${fault}.` }, ...valid] : valid
    },
  }
}

/** The log has the entries that the adapter showed, so its sessions stay readable without the addon. */
export const addonAdapterFormat: Format = { id: 'addon-adapter', version: 2, createParser }

/** An agent whose protocol an addon's own code speaks. The catalog puts `adapter-runner` before its command. */
export function createAddonAdapter({
  args,
  ...program
}: Pick<AgentDefinition, 'id' | 'name' | 'command'> & { args: string[] }): AgentDefinition {
  return { ...program, conversational: true, format: addonAdapterFormat, launch: () => ({ args }), createDriver }
}
