import './pull-requests.css'
import { useMemo } from 'react'
import type { Thread } from '#core/forge/pull-request.ts'
import { ok } from '#core/result.ts'
import { count } from '#core/text.ts'
import { bridge } from '../../state/bridge.ts'
import { useSession } from '../../state/sessions.ts'
import { reveal } from '../../ui/reveal.tsx'
import { useLoaded } from '../../ui/use-loaded.ts'

const NO_FEEDBACK = ok({ threads: [], reviews: [] })

/** The unresolved threads of a session's pull request, by path. They are read again when the request changes. */
export function useThreads(session: string): ReadonlyMap<string, Thread[]> {
  const request = useSession(session)?.pullRequest
  const hasThreads = request?.state === 'open' && request.unresolved > 0
  const version = hasThreads ? [request.head, request.unresolved, request.lastReview?.id, request.trouble].join() : ''
  const feedback = useLoaded(
    async () => (hasThreads ? bridge.readFeedback({ session }) : NO_FEEDBACK),
    session + version,
  )
  return useMemo(() => {
    const threads: Thread[] = feedback?.ok ? feedback.value.threads : []
    return Map.groupBy(
      threads.filter(({ isResolved }) => !isResolved),
      ({ path }) => path,
    )
  }, [feedback])
}

/** A thread that is not at its line says where it was written. */
export function ThreadBox({ thread, isStray }: { thread: Thread; isStray?: boolean }) {
  const { path, line, code, comments } = thread
  const place = line === undefined ? path : `${path}:${line}`
  return (
    <article className="thread stack" aria-label={`Thread on ${place}`}>
      {isStray && (
        <code className="ellipsis muted small">
          {place} {code?.trim()}
        </code>
      )}
      {comments.map(({ author, text }, index) => (
        <p key={index} dir="auto">
          <b>{author}</b> {reveal(text.replaceAll('\r\n', '\n'))}
        </p>
      ))}
    </article>
  )
}

/** Threads whose lines are not shown. There can be hundreds, so they are folded. */
export function StrayThreads({ threads, where }: { threads: Thread[]; where: string }) {
  if (threads.length === 0) return null
  return (
    <details className="stray-threads">
      <summary className="muted small">
        {count(threads.length, 'thread')} {where}
      </summary>
      {threads.map((thread) => (
        <ThreadBox key={thread.id} thread={thread} isStray />
      ))}
    </details>
  )
}
