import { join } from 'node:path'
import { isForgotten } from '#core/changes/forgotten.ts'
import { createBriefWriter, MAX_BRIEF_BYTES } from '#core/session/brief.ts'
import type { SessionView } from '#core/session/session.ts'
import type { Paths } from '../../../system/paths.ts'
import type { Catalog } from '../../agents/catalog.ts'
import type { Tracker } from '../../projects/changes/tracker.ts'
import type { Store } from '../../store/store.ts'
import { walkItems } from '../../store/walk-items.ts'
import type { Forks } from '../forks.ts'

export interface BriefNeeds {
  store: Store
  forks: Forks
  tracker: Pick<Tracker, 'list'>
  catalog: Pick<Catalog, 'adapterOf'>
  paths: Paths
}

/** Where a session's transcript is written for the agent that takes it over. Its sandbox can read this one file. */
export const fullTextFile = ({ data }: Paths, session: string): string => join(data, 'transcripts', `${session}.md`)

/** With as many bytes as its model takes tokens, a brief fills a third of the context at most. */
export async function draftBrief(needs: BriefNeeds, session: SessionView, contextTokens?: number): Promise<string> {
  const { store, forks, tracker, catalog, paths } = needs
  const { id, agent } = session
  const writer = createBriefWriter(Math.min(MAX_BRIEF_BYTES, contextTokens ?? MAX_BRIEF_BYTES))
  await store.unlessStalled()
  const [jumps, { files }] = await Promise.all([forks.jumps(id), tracker.list(session, 'session')])
  // The agent that has the session may never have got to work.
  let holder = session.takeover?.firstAgent ?? agent
  let worker = agent
  for await (const read of walkItems(store, id, { anchor: 'start' })) {
    if (!read.ok) throw new Error(read.error)
    const item = read.value
    if (item.kind === 'notice') holder = item.nextAgent ?? holder
    if (isForgotten(jumps, item.id)) continue
    if (item.kind === 'assistant' || item.kind === 'step') worker = holder
    const whole = writer.wantsWhole(item) ? await store.read('wholeItem', id, item.id) : undefined
    writer.add((whole?.ok && whole.value) || item)
  }
  const from = catalog.adapterOf(worker)?.name ?? worker
  return writer.write({ from, changes: files, fullText: fullTextFile(paths, id) })
}
