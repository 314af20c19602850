import { dirname } from 'node:path'
import { DEFAULT_ACCOUNT } from '#core/accounts/account.ts'
import { consoleLine, type LogLine } from '#core/log.ts'
import { fail, ok, type Result } from '#core/result.ts'
import { handoffOf, isAtRest } from '#core/session/handoff.ts'
import { addUsage, usageSince } from '#core/session/session.ts'
import { TITLE_CHARS } from '#core/session/title.ts'
import { oneLine } from '#core/text.ts'
import { dayOf } from '#core/usage/usage.ts'
import { conversationAlias } from '../../store/session-table.ts'
import { type Spend, spenderOf } from '../../store/spending-table.ts'
import type { Write } from '../../store/writes.ts'
import { hasEveryTurn } from '../has-every-turn.ts'
import type { ImportTarget, TargetSession } from './import-target.ts'
import { recordsOf } from './records.ts'
import type { Conversation } from './survey.ts'

export interface Batch {
  lines: LogLine[]
  packed?: Uint8Array
  /** What these lines add to the session's usage. */
  spends: Spend[]
  /** The time of the newest that is shown. */
  newest?: number
  /** Each that the conversation has had, the present one last. */
  names?: string[]
}

export const emptyBatch = (): Batch => ({ lines: [], spends: [] })

/** A session that has some of the conversation, and how many runs it had when that was looked at. */
export interface Known {
  session: TargetSession
  runs: number
}

const AT_WORK = 'Its session is at work. Import it again when that has finished.'

const firstRecordAlias = ({ source, firstKey }: Conversation) => `first:${source.agent}:${firstKey}`

/** The session that holds this conversation: by its id, or by its first record where either side has no id. */
export async function findSession(
  { store, sessions }: ImportTarget,
  found: Conversation,
): Promise<Result<TargetSession | undefined>> {
  const { agent } = found.source
  const nativeId = found.nativeId ?? ''
  await store.settled()
  const [holder, former, alike] = await Promise.all([
    store.read('holderOf', agent, nativeId),
    store.read('alias', conversationAlias(agent, nativeId)),
    store.read('alias', firstRecordAlias(found)),
  ])
  if (!holder.ok) return holder
  if (!former.ok) return former
  if (!alike.ok) return alike
  const [present, earlier, similar] = [holder.value, former.value?.session, alike.value?.session].map((id = '') => {
    const session = sessions.get(id)
    return session.ok ? session.value : undefined
  })
  // A fork starts with the same record as its original, but has another id.
  const hasNoId = (session?: TargetSession) => session?.view().nativeId === null && session.view().agent === agent
  const match = present ?? earlier ?? (!nativeId || hasNoId(similar) ? similar : undefined)
  // A session that gave this id up must not get it back.
  if (match && hasNoId(match) && nativeId && !former.value) match.update({ nativeId })
  return ok(match)
}

/** Stands in for a folder that the records do not name. */
const fallbackFolder = ({ path, files }: Conversation): string => (files[0] === path ? dirname(path) : path)

/** The times of a conversation's own messages. The import itself reports what is wrong with the file. */
async function messageTimes(found: Conversation): Promise<number[]> {
  const ignore = async () => {}
  const reading = { signal: new AbortController().signal, onFinding: ignore, onBytes: ignore, onSubagent: ignore }
  const times: number[] = []
  for await (const { facts, subagent } of recordsOf(found, reading))
    if (facts.shown && facts.ts !== undefined && !subagent) times.push(facts.ts)
  return times
}

/** Appends a conversation's lines to one run. A new session is stored together with its first lines, or not at all. */
export function createSessionWriter({ store, sessions }: ImportTarget, found: Conversation, known?: Known) {
  const format = found.source.format.id
  let session = known?.session
  let lastTime: number | undefined
  let importing: { finish(): void } | undefined
  /** Set if the lines come from a copy of the conversation that the session does not go on with. */
  let warning: string | undefined
  const isDeleted = () => session !== undefined && !sessions.get(session.view().id).ok

  function holdAgent(id: string): Result<unknown> {
    const begun = sessions.beginImport(id)
    if (begun.ok) importing = begun.value
    return begun
  }

  function create(ts: number): TargetSession {
    const { nativeId = null, archived = false, folder = fallbackFolder(found) } = found
    const createdAt = found.startedAt ?? ts
    const created = sessions.adopt({
      agent: found.source.agent,
      account: found.account,
      folder,
      nativeId,
      archived,
      createdAt,
      updatedAt: ts,
    })
    const { id } = created.view()
    holdAgent(id)
    if (nativeId !== null) void store.write({ op: 'recount', agent: found.source.agent, nativeId })
    void store.write({ op: 'alias', alias: { name: firstRecordAlias(found), session: id, note: '' } })
    return created
  }

  /** Gets a session's log to itself. An agent that waits for a prompt still has its run open. */
  async function takeOver({ session, runs }: Known): Promise<Result<void>> {
    if (!isAtRest(session.view()) || handoffOf(session.view())) return fail(AT_WORK)
    const { id } = session.view()
    const held = holdAgent(id)
    if (!held.ok) return held
    await session.close('idle')
    await store.settled()
    const outline = await store.read('outline', id)
    if (!outline.ok) return outline
    return outline.value.length === runs ? store.read('warmUp', id, format) : fail(AT_WORK)
  }

  /** New turns in another account's folder take the session there, unless the copy there lacks some of its own. */
  async function followToAccount(current: TargetSession): Promise<void> {
    const { id, agent, nativeId, account } = current.view()
    const isItsConversation = agent === found.source.agent && nativeId === (found.nativeId ?? null)
    if (!found.isInAgentsFolder || !isItsConversation || account === found.account) return
    if (await hasEveryTurn(store, id, await messageTimes(found))) return current.update({ account: found.account })
    const [theirs, ours] = [found.account, account].map((name) => name ?? DEFAULT_ACCOUNT)
    warning = `The imported turns above were taken under the account “${theirs}”, in a copy that lacks others. The session stays with “${ours}”, where the agent does not remember them.`
  }

  /** A title that the user gave stays. */
  function refresh(current: TargetSession, { spends, newest = 0, names = [] }: Batch): void {
    const { title, updatedAt, usage } = current.view()
    // Some histories have only a total.
    const sinceLast = found.usage && { ...usageSince(usage, found.usage), day: dayOf(Math.max(updatedAt, newest)) }
    const added = sinceLast ? [sinceLast] : spends
    const given = names.map((name) => oneLine(name, TITLE_CHARS))
    current.update({
      title: ['', found.title, ...given].includes(title) ? given.at(-1) || found.title : title,
      updatedAt: Math.max(updatedAt, newest),
      usage: added.reduce(addUsage, usage),
    })
    const { account, nativeId = null, source } = found
    const spender = { ...spenderOf(current.view()), agent: source.agent, nativeId, account }
    if (added.length > 0) void store.write({ op: 'spending', spender, spends: added })
  }

  return {
    session: () => session,

    /** Resolves when the lines are committed. */
    async append(batch: Batch): Promise<Result<void>> {
      const { lines, packed } = batch
      const last = lines.at(-1)
      const isFirst = lastTime === undefined
      if (!last) return ok(session && !isDeleted() ? refresh(session, batch) : undefined)
      const taken = isFirst && known ? await takeOver(known) : ok()
      if (isFirst && known && taken.ok) await followToAccount(known.session)
      if (isDeleted()) return fail('Its session was deleted during the import.')
      if (!taken.ok) return taken
      session ??= create(batch.newest ?? last.ts)
      const { id } = session.view()
      refresh(session, batch)
      lastTime = last.ts
      const opening: Write[] = isFirst ? [{ op: 'resume-run', session: id, format }] : []
      await store.write(...opening, { op: 'append', session: id, lines, packed })
      return ok()
    },

    async end(): Promise<void> {
      if (session && lastTime !== undefined && !isDeleted()) {
        const { id } = session.view()
        const lines = warning ? [consoleLine({ type: 'notice', level: 'warning', text: warning }, lastTime)] : []
        if (lines.length > 0) void store.write({ op: 'append', session: id, lines })
        await store.write({ op: 'end-run', session: id, exit: { type: 'exit', reason: 'exited' }, ts: lastTime })
      }
      importing?.finish()
    },
  }
}
