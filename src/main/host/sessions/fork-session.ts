import { isForgotten, type Jump } from '#core/changes/forgotten.ts'
import { fail, ok, type Result } from '#core/result.ts'
import type { Memory } from '#core/session/memory.ts'
import { TITLE_CHARS } from '#core/session/title.ts'
import { oneLine, tail } from '#core/text.ts'
import { compareItemIds, type ItemId, splitItemId } from '#core/transcript/item.ts'
import type { Store } from '../store/store.ts'
import { walkItems } from '../store/walk-items.ts'
import type { Forks } from './forks.ts'
import type { ConversationSession, Session } from './session.ts'
import type { Sessions } from './sessions.ts'

/** About 12,000 tokens, which leaves a small model room to work. The newest messages are kept. */
const RETOLD_CHARS = 50_000

const SHARED_FILES = 'Both sessions work on the same files, as they are now.'
const REMEMBERS = `The agent remembers the conversation up to here. ${SHARED_FILES}`
const RETOLD = `The agent cannot take up the conversation here, so its messages are attached to your next one. ${SHARED_FILES}`

interface ForkNeeds {
  sessions: Pick<Sessions, 'adopt'>
  forks: Forks
  store: Store
}

/** What the agent remembered when a turn ended, if it can be taken back there. */
async function memoryAfter({ forks, store }: ForkNeeds, source: Session, turn: ItemId): Promise<Memory | undefined> {
  const view = source.view()
  const points = await forks.points(view.id)
  for await (const read of walkItems(store, view.id, { anchor: { after: turn } })) {
    if (!read.ok) throw new Error(read.error)
    const item = read.value
    if (item.kind === 'notice' && item.nextAgent !== undefined) return undefined
    const point = item.checkpoint === undefined ? undefined : points.get(item.checkpoint)
    if (point || item.kind === 'user' || item.kind === 'turn') return point
  }
  return forks.latest(view)
}

/** The messages up to a turn's end, or all, as text for an agent that remembers none of them. */
export async function retell(
  store: Store,
  session: string,
  anchor: 'end' | { before: ItemId },
  jumps: Jump[],
): Promise<string> {
  let told = ''
  for await (const read of walkItems(store, session, { anchor })) {
    if (!read.ok) throw new Error(read.error)
    const item = read.value
    if (told.length >= RETOLD_CHARS) break
    if ((item.kind !== 'user' && item.kind !== 'assistant') || isForgotten(jumps, item.id)) continue
    const whole = item.fullSize === undefined ? undefined : await store.read('wholeItem', session, item.id)
    const text = whole?.ok && whole.value?.kind === item.kind ? whole.value.text : item.text
    told = `${item.kind === 'user' ? 'Me' : 'You'}: ${text}\n\n${told}`
  }
  return `Our conversation before this message:\n\n${tail(told, RETOLD_CHARS).trim()}`
}

/** Starts a new session in the same workspace, with the transcript and the context as they were when a turn ended. */
export async function forkSession(
  needs: ForkNeeds,
  source: ConversationSession,
  turn: ItemId,
): Promise<Result<Session>> {
  const { sessions, forks, store } = needs
  const { id: from, agent, account, takeover, folder, title, mode, model, effort } = source.view()
  const item = await store.read('wholeItem', from, turn)
  if (!item.ok) return item
  if (item.value?.kind !== 'turn') return fail('That turn is no longer there. Open the session again.', 'not-found')

  const jumps = (await forks.jumps(from)).filter(({ at }) => compareItemIds(at, turn) < 0)
  const memory = await memoryAfter(needs, source, turn)
  // Without a place to fork at, the agent would go on in the source's own conversation.
  const canFork = memory !== undefined && (memory.nativeId === null || memory.at !== undefined)
  const retold = canFork ? undefined : await retell(store, from, { before: turn }, jumps)

  const inherited = takeover && { firstAgent: takeover.firstAgent, earlierUsd: 0 }
  const same = { agent, account, takeover: inherited, folder, mode, model, effort }
  const fork = sessions.adopt({ ...same, title: oneLine(`Fork: ${title}`, TITLE_CHARS) })
  const session = fork.view().id
  void store.write({ op: 'copy-log', session, from, lines: splitItemId(turn)[0] + 1 })
  if (canFork) await forks.borrow(session, memory)
  for (const jump of jumps) await forks.addJump(session, jump)
  if (retold !== undefined) {
    void store.write({ op: 'draft', session, part: 'attached', text: JSON.stringify({ images: [], pastes: [retold] }) })
  }
  await fork.note({ type: 'notice', level: 'info', text: `Forked from “${title}”. ${canFork ? REMEMBERS : RETOLD}` })
  return ok(fork)
}
