import { BoundedMap } from '#core/bounded-map.ts'
import type { Entry } from '#core/transcript/entry.ts'
import type { StreamMessage } from './messages.ts'

/** One for the main agent and one for each subagent that streams. */
const STREAMS = 64
/** A message has a few blocks, and only the latest can still be open. */
const BLOCKS = 64

type Kind = 'assistant' | 'thinking'

interface Block {
  key: string
  kind: Kind
  finished: boolean
}

interface Stream {
  messageId: string | undefined
  blocks: Map<number, Block>
}

/** Keys each streamed block, so that the finished block, or the notice that it was cut off, takes its place. */
export function createStreamedText(newKey: () => string) {
  const streams = new BoundedMap<string | undefined, Stream>(STREAMS)

  function begin(parentKey: string | undefined, messageId?: string): Stream {
    const stream = { messageId, blocks: new BoundedMap<number, Block>(BLOCKS) }
    streams.set(parentKey, stream)
    return stream
  }

  function unfinished(parentKey: string | undefined): Block[] {
    return [...(streams.get(parentKey)?.blocks.values() ?? [])].filter((block) => !block.finished)
  }

  /** Claude will write these blocks again, so each gives way to a notice. */
  function abandon(parentKey: string | undefined, ts: string): Entry[] {
    const text = 'The answer was cut off, and Claude started it again.'
    const blocks = unfinished(parentKey)
    streams.delete(parentKey)
    return blocks.map(({ key }) => ({ kind: 'system', ts, key, parentKey, level: 'warning', text }))
  }

  function extend(parentKey: string | undefined, index: number, kind: Kind, text: string, ts: string): Entry[] {
    const { blocks } = streams.get(parentKey) ?? begin(parentKey)
    let block = blocks.get(index)
    if (!block) {
      if (!text.trim()) return []
      block = { key: newKey(), kind, finished: false }
      blocks.set(index, block)
    }
    return block.finished ? [] : [{ kind, ts, key: block.key, parentKey, text, delta: true }]
  }

  return {
    abandon,

    event({ event, parent_tool_use_id: parentKey, abandoned_blocks }: StreamMessage, ts: string): Entry[] {
      if (event.type === 'content_block_delta') {
        const { text, thinking } = event.delta
        if (text) return extend(parentKey, event.index, 'assistant', text, ts)
        return thinking ? extend(parentKey, event.index, 'thinking', thinking, ts) : []
      }
      if (event.type === 'message_start') {
        const notices = abandon(parentKey, ts)
        begin(parentKey, event.message?.id)
        return notices
      }
      for (const [index, block] of streams.get(parentKey)?.blocks ?? []) {
        if (abandoned_blocks && index >= abandoned_blocks.from_block_index) block.finished = false
      }
      return []
    },

    finish(
      parentKey: string | undefined,
      messageId: string | undefined,
      kind: Kind,
      text: string,
      ts: string,
    ): Entry[] {
      if (!text.trim()) return []
      const streamedId = streams.get(parentKey)?.messageId
      // After a broken stream, Claude Code may fetch the whole message without streaming.
      const notices = streamedId && messageId && streamedId !== messageId ? abandon(parentKey, ts) : []
      const block = unfinished(parentKey).find((candidate) => candidate.kind === kind)
      if (block) block.finished = true
      return [...notices, { kind, ts, key: block?.key, parentKey, text }]
    },

    /** What a turn leaves half written stays as it is. */
    endTurn(): void {
      streams.delete(undefined)
    },
  }
}
