import { readFile, rm } from 'node:fs/promises'
import { z } from 'zod'
import type { AppState } from '#core/contract/contract.ts'
import { appStateSchema } from '#core/contract/replies/app.ts'
import { sessionSchema } from '#core/contract/replies/sessions.ts'
import { workstreamSchemas } from '#core/contract/replies/workstreams.ts'
import type { Dismissed } from '#core/inbox/items.ts'
import { parseJson } from '#core/json.ts'
import type { SessionView } from '#core/session/session.ts'
import type { BatchView } from '#core/workstreams/view.ts'
import { appLog } from '../../system/diagnostics/app-log.ts'
import { writeAtomically } from '../../system/files/text-file.ts'

/** What was last heard from a host. It fills the sidebar until the host is reached, and holds no transcript. */
export interface LastKnown {
  app?: AppState
  sessions: Map<string, SessionView>
  batches: Map<string, BatchView>
  dismissed: Dismissed
}

const asItIs = (reference: string) => reference

const stored = z.object({
  app: appStateSchema(asItIs).optional(),
  sessions: z.array(sessionSchema(asItIs)),
  batches: z.array(workstreamSchemas(asItIs).batch),
  dismissed: z.record(z.string(), z.number()),
})

export const byId = <Thing extends { id: string }>(things: Thing[]) => new Map(things.map((thing) => [thing.id, thing]))

/** It is only a copy, so a file that cannot be read counts as empty. */
export async function readLastKnown(file: string): Promise<LastKnown> {
  const text = await readFile(file, 'utf8').catch(() => '')
  const { app, sessions = [], batches = [], dismissed = {} } = stored.safeParse(parseJson(text)).data ?? {}
  return { app, sessions: byId(sessions), batches: byId(batches), dismissed }
}

export async function writeLastKnown(file: string, { sessions, batches, ...rest }: LastKnown): Promise<void> {
  const text = JSON.stringify({ ...rest, sessions: [...sessions.values()], batches: [...batches.values()] })
  await writeAtomically(file, text).catch((error) => appLog.error(`${file} could not be written`, error))
}

export const forgetLastKnown = (file: string): Promise<void> => rm(file, { force: true }).catch(() => {})
