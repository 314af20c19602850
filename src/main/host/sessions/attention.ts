import { hasFinished } from '#core/inbox/finished.ts'
import { summarise } from '#core/policy/summary.ts'
import { type SessionView, TERMINAL } from '#core/session/session.ts'
import { oneLine } from '#core/text.ts'
import type { Services } from '../services.ts'

/** About what a desktop shows of a notification. */
const TITLE_CHARS = 60
const BODY_CHARS = 200

export interface Desktop {
  isFocused(): boolean
  /** Gives the function that takes the notification back. */
  notify(notice: { session: string; title: string; body: string }): () => void
  setBadge(count: number): void
}

/** One line, without the characters that hide or reorder others. */
const plain = (text: string, limit: number) => oneLine(text, limit).replace(/[\p{Cc}\p{Bidi_Control}]/gu, '\ufffd')

/** Tells the desktop about sessions that need the user, fail or finish out of sight. */
export function watchAttention({ sessions, catalog }: Pick<Services, 'sessions' | 'catalog'>, desktop: Desktop) {
  const known = new Map(sessions.list().map((view) => [view.id, view]))
  /** A session has one notification at most, for as long as it is true and unseen. */
  const notices = new Map<string, () => void>()
  let shown: string | null = null

  const isInSight = (id: string) => id === shown && desktop.isFocused()

  const kindOf = (agent: string) => ({
    terminal: agent === TERMINAL || catalog.isTerminal(agent),
    conversational: catalog.adapterOf(agent)?.conversational,
  })

  function newsOf(was: SessionView | undefined, now: SessionView): string | undefined {
    const asked = now.approvals.find(({ id }) => !was?.approvals.some((open) => open.id === id))
    if (asked) return `Needs you: ${summarise(asked)}`
    if (now.status === 'failed' && now.failure && was?.status !== 'failed') return `Failed: ${now.failure.message}`
    return was && hasFinished(kindOf(now.agent), was.status, now.status) ? 'Finished.' : undefined
  }

  function withdraw(id: string): void {
    notices.get(id)?.()
    notices.delete(id)
  }

  /** A request counts until it is answered, since an agent stands still for it; an ending, until it is seen. */
  function count(): void {
    const calls = ({ id, status }: SessionView) => notices.has(id) || (status === 'waiting' && !isInSight(id))
    desktop.setBadge([...known.values()].filter(calls).length)
  }

  function follow(now: SessionView): void {
    const { id } = now
    const was = known.get(id)
    known.set(id, now)
    const news = newsOf(was, now)
    // Background work that ends does not make "Finished" untrue.
    const settling = was?.status === 'background' && now.status === 'idle'
    const overtaken = now.archived || (was?.status !== now.status && !settling)
    if (news === undefined && !overtaken) return
    withdraw(id)
    if (news !== undefined && !now.archived && !isInSight(id)) {
      const title = plain(now.title || 'New session', TITLE_CHARS)
      notices.set(id, desktop.notify({ session: id, title, body: plain(news, BODY_CHARS) }))
    }
    count()
  }

  function acknowledge(id: string): void {
    withdraw(id)
    count()
  }

  function look(): void {
    if (shown !== null && isInSight(shown)) withdraw(shown)
    count()
  }

  const subscriptions = [
    sessions.onChange(follow),
    sessions.onRemove((id) => {
      known.delete(id)
      acknowledge(id)
    }),
  ]

  return {
    acknowledge,
    focusChanged: look,
    /** The session on screen, if any. */
    show(session: string | null): void {
      shown = session
      look()
    },
    close(): void {
      for (const unsubscribe of subscriptions) unsubscribe()
      for (const id of notices.keys()) withdraw(id)
      desktop.setBadge(0)
    },
  }
}
