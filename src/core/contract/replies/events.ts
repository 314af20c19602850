import { z } from 'zod'
import type { CommandView, Draft, WorkbenchView } from '../artifacts.ts'
import type { DraftChange } from '../composer.ts'
import type { HostEvents } from '../contract.ts'
import type { DockTerminal, DockView, ListeningPort } from '../dock.ts'
import { id } from '../operation.ts'
import { size, type TerminalState, type TerminalUpdate } from '../terminal.ts'
import { appStateSchema } from './app.ts'
import { importStatus } from './history.ts'
import { every, fields, flag, list, maybe, name, number, type Qualify, text, texts } from './parts.ts'
import { sessionSchema } from './sessions.ts'
import { itemPatch } from './transcript.ts'
import { workstreamSchemas } from './workstreams.ts'

/** Each git command asks one question at a time. */
const MAX_PROMPTS = 100

export type EventSchemas = { [Name in keyof HostEvents]: z.ZodType<HostEvents[Name]> }

const terminalState = every<TerminalState>()(
  z.discriminatedUnion('type', [
    z.object({ type: z.enum(['starting', 'running', 'stopped']) }),
    z.object({ type: z.literal('exited'), code: number }),
    z.object({ type: z.literal('failed'), message: text }),
  ]),
)

const terminalUpdate = every<TerminalUpdate>()(
  z.discriminatedUnion('type', [
    z.object({ type: z.literal('output'), text }),
    z.object({ type: z.literal('size'), size }),
    z.object({ type: z.literal('state'), state: terminalState }),
    z.object({ type: z.enum(['dropped', 'replaced']) }),
  ]),
)

const draft = fields<Draft>({
  id: name,
  path: text,
  state: z.enum(['streaming', 'waiting', 'written', 'dropped']),
  length: number,
})

const command = fields<CommandView>({
  id: name,
  command: text,
  running: flag,
  isServer: flag,
  url: maybe.name,
  crash: z.object({ code: number, output: text, at: number }).optional(),
})

const port = fields<ListeningPort>({ port: z.int().min(1).max(65_535), name: text, isRun: flag })

export const attached = z.object({ images: texts, pastes: texts })

/** For each event, what a host on another machine may send. */
export function eventSchemas(qualify: Qualify): EventSchemas {
  const reference = id.transform(qualify)
  const { batch, plan, overlaps } = workstreamSchemas(qualify)
  const terminal = fields<DockTerminal>({
    id: reference,
    kind: z.enum(['shell', 'run', 'server', 'command']),
    name: text,
    state: terminalState,
  })
  return {
    app: appStateSchema(qualify),
    session: sessionSchema(qualify),
    sessionRemoved: reference,
    draft: every<DraftChange>()(
      z.discriminatedUnion('part', [
        z.object({ session: reference, part: z.literal('text'), text }),
        z.object({ session: reference, part: z.literal('attached'), attached }),
      ]),
    ),
    transcript: z.object({ session: reference, patches: list(itemPatch).nullable() }),
    terminal: z.object({ view: id, update: terminalUpdate }),
    windowWanted: z.object({ session: reference.optional() }),
    workbench: fields<WorkbenchView>({
      session: reference,
      opened: number,
      settled: number,
      drafts: list(draft),
      commands: list(command),
    }),
    dock: fields<DockView>({ workspace: name.transform(qualify), terminals: list(terminal), ports: list(port) }),
    batch,
    batchRemoved: reference,
    planned: plan,
    overlaps,
    importStatus,
    credentialPrompts: z.array(z.object({ id: reference, text: name, isSecret: flag })).max(MAX_PROMPTS),
  }
}
