import { newsOf, unseenNews } from '#core/forge/pull-request.ts'
import { hasFinished } from '#core/inbox/finished.ts'
import { summarise } from '#core/policy/summary.ts'
import { describePlace } from '#core/session/place.ts'
import type { SessionView } from '#core/session/session.ts'
import { oneLine } from '#core/text.ts'
import type { SessionMirror } from '../client/sessions.ts'

/** About what a desktop shows of a notification. */
const TITLE_CHARS = 60
const BODY_CHARS = 200

export interface Notifier {
  /** The session on the screen of the window that has the focus. */
  sessionInSight(): string | null
  /** Gives the function that takes the notification back. */
  notify(notice: { session: string; title: string; body: string }): () => void
  setBadge(count: number): void
}

export interface Attention {
  /** The user has dealt with the session's ending without opening it. */
  acknowledge(session: string): void
  /** Another session may be in sight now. */
  lookAgain(): void
  close(): void
}

type KindOf = (agent: string, session: string) => { terminal?: boolean; conversational?: boolean }

/** One line, without the characters that hide or reorder others. */
const plain = (text: string, limit: number) => oneLine(text, limit).replace(/[\p{Cc}\p{Bidi_Control}]/gu, '\ufffd')

/** Tells the desktop about sessions that need the user, fail or finish out of sight. */
export function watchAttention(sessions: SessionMirror, kindOf: KindOf, notifier: Notifier): Attention {
  const known = new Map(sessions.list().map((view) => [view.id, view]))
  /** A session has one notification at most, for as long as it is true and unseen. */
  const notices = new Map<string, () => void>()

  const isInSight = (id: string) => id === notifier.sessionInSight()

  function messageFor(was: SessionView | undefined, now: SessionView): string | undefined {
    const asked = now.approvals.find(({ id }) => !was?.approvals.some((open) => open.id === id))
    if (asked) return `Needs you: ${summarise(asked)}`
    const known = was?.pullRequest ? newsOf(was.pullRequest).map(({ key }) => key) : undefined
    const news = known && now.pullRequest && unseenNews(now.pullRequest).find(({ key }) => !known.includes(key))
    if (news) return news.summary
    if (now.status === 'failed' && now.failure && was?.status !== 'failed') return `Failed: ${now.failure.message}`
    return was && hasFinished(kindOf(now.agent, now.id), was.status, now.status) ? 'Finished.' : undefined
  }

  function withdraw(id: string): void {
    notices.get(id)?.()
    notices.delete(id)
  }

  /** A request counts until it is answered, since an agent stands still for it; an ending, until it is seen. */
  function count(): void {
    const needsUser = ({ id, status }: SessionView) => notices.has(id) || (status === 'waiting' && !isInSight(id))
    notifier.setBadge([...known.values()].filter(needsUser).length)
  }

  function follow(now: SessionView): void {
    const { id } = now
    const was = known.get(id)
    known.set(id, now)
    const message = messageFor(was, now)
    // Background work that ends does not make "Finished" untrue.
    const settling = was?.status === 'background' && now.status === 'idle'
    const overtaken = now.archived || (was?.status !== now.status && !settling)
    if (message === undefined && !overtaken) return
    withdraw(id)
    if (message !== undefined && !now.archived && !isInSight(id)) {
      const title = `${plain(now.title || 'New session', TITLE_CHARS)} · ${plain(describePlace(now), TITLE_CHARS)}`
      notices.set(id, notifier.notify({ session: id, title, body: plain(message, BODY_CHARS) }))
    }
    count()
  }

  function acknowledge(id: string): void {
    withdraw(id)
    count()
  }

  function lookAgain(): void {
    const shown = notifier.sessionInSight()
    if (shown !== null) withdraw(shown)
    count()
  }

  const subscriptions = [
    sessions.onChange(follow),
    sessions.onRemove((id) => {
      known.delete(id)
      acknowledge(id)
    }),
  ]

  // A host that a subcommand started may have requests waiting already.
  count()

  return {
    acknowledge,
    lookAgain,
    close(): void {
      for (const unsubscribe of subscriptions) unsubscribe()
      for (const id of notices.keys()) withdraw(id)
      notifier.setBadge(0)
    },
  }
}
