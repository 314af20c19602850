import { z } from 'zod'
import type { AdapterCapability } from '../capabilities.ts'
import { MAX_LINE_BYTES } from '../log.ts'
import { MODES } from '../policy/request.ts'
import type { Usage } from '../transcript/item.ts'
import { id, label, path, takes } from './operation.ts'

/** The events of a driver that an `AgentRunner` listens to. */
export type RunEvent =
  | { type: 'tool-started' | 'tool-ended'; tool: string }
  | { type: 'said'; text: string }
  | { type: 'usage'; usage: Usage }
  | { type: 'structured'; value: unknown }

export type TurnEnd = { outcome: 'completed' | 'stopped' } | { outcome: 'failed'; message: string }

export interface AgentIdentity {
  id: string
  name: string
  capabilities: AdapterCapability[]
}

/** What the `Adapter` of `signalbox/client` is made of. A run is an ordinary session, which ends with its connection. */
export const runOperations = {
  describeAgent: takes({ agent: id }).gives<AgentIdentity>(),
  /** Gives the session. In `env`, null removes a variable. */
  openRun: takes({
    agent: id,
    folder: path,
    title: label,
    mode: z.enum(MODES),
    model: label.optional(),
    outputSchema: z.record(z.string(), z.unknown()).optional(),
    env: z.record(z.string(), z.string().nullable()),
  }).gives<string>(),
  /** Sends the prompt, if there is one, and answers with the next events. `end` comes with the last of the turn. */
  advanceRun: takes({ session: id, prompt: z.string().max(MAX_LINE_BYTES).optional() }).gives<{
    events: RunEvent[]
    end?: TurnEnd
  }>(),
  closeRun: takes({ session: id }).gives(),
}
