import { BoundedMap } from '#core/bounded-map.ts'
import type { Entry } from '#core/transcript/entry.ts'
import { retryText } from './errors.ts'
import type { Item } from './items.ts'
import type { ParamsOf } from './messages.ts'
import type { At } from './steps.ts'
import { THREADS } from './usage.ts'

export const COMPACTED = 'The conversation was compacted: Codex goes on from a summary of it.'

type Kind = 'assistant' | 'thinking'

interface Source {
  threadId: string
  turnId: string
  itemId: string
}

/** Some providers use the same ids in every answer. */
const keyOf = ({ turnId, itemId }: Source) => `${turnId}/${itemId}`

export function thoughtOf({ summary, content }: Item & { type: 'reasoning' }): string {
  return (summary.length > 0 ? summary : content).join('\n\n')
}

/** Streams messages and reasoning. A finished text replaces its deltas; one that is cut off by a stop stays as it is. */
export function createTexts() {
  /** By thread: the text that is being streamed, and the warning that stands while Codex tries again. */
  const streaming = new BoundedMap<string, string>(THREADS)
  const retrying = new BoundedMap<string, string>(THREADS)
  let retries = 0

  function settle(threadId: string): void {
    streaming.delete(threadId)
    retrying.delete(threadId)
  }

  return {
    /** The model has answered, so a later retry gets a new warning. */
    settle,

    delta(at: At, kind: Kind, source: Source, text: string): Entry[] {
      streaming.set(source.threadId, keyOf(source))
      return [{ ...at, kind, key: keyOf(source), text, delta: true }]
    },

    finish(at: At, kind: Kind, source: Source, text: string): Entry[] {
      return text.trim() ? [{ ...at, kind, key: keyOf(source), text }] : []
    },

    /** An answer that was cut off will be given again, so the warning takes its place. */
    retry(at: At, { threadId, error }: ParamsOf<'error'>): Entry[] {
      const key = streaming.get(threadId) ?? retrying.get(threadId) ?? `retry-${++retries}`
      streaming.delete(threadId)
      retrying.set(threadId, key)
      return [{ ...at, kind: 'system', key, level: 'warning', text: retryText(error) }]
    },
  }
}
