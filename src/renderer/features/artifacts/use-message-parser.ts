import { useState } from 'react'
import { StreamingMessageParser } from '#core/artifacts/index.ts'
import { addedText } from './growth.ts'

interface PlacedArtifact {
  id: string
  title: string
  /** Its offset in the visible text. There is no marker in the text, so a model cannot fake an artifact. */
  offset: number
}

export interface ParsedMessage {
  text: string
  artifacts: readonly PlacedArtifact[]
}

interface Message {
  id: string
  text: string
}

function createReader() {
  let read: Message = { id: '', text: '' }
  let parsed: ParsedMessage = { text: '', artifacts: [] }
  let ended = false
  const parser = new StreamingMessageParser({
    artifactElement: () => '',
    callbacks: {
      onArtifactOpen({ id, title }, { offset }) {
        parsed = { ...parsed, artifacts: [...parsed.artifacts, { id, title, offset }] }
      },
    },
  })

  function show(visible: string): void {
    if (visible) parsed = { ...parsed, text: parsed.text + visible }
  }

  function restart({ text }: Message): string {
    parser.reset()
    parsed = { text: '', artifacts: [] }
    ended = false
    return text
  }

  /** `undefined` if the message does not simply continue the one that was read. */
  function unreadText(message: Message): string | undefined {
    if (message === read) return ''
    return message.id === read.id ? addedText(read, message) : undefined
  }

  /** Reading the same message twice changes nothing, so a render that React repeats or drops does no harm. */
  return (message: Message, finished: boolean): ParsedMessage => {
    const added = unreadText(message)
    read = message
    if (added !== '') show(parser.push(message.id, added === undefined || ended ? restart(message) : added))
    if (finished && !ended) show(parser.end(message.id))
    ended ||= finished
    return parsed
  }
}

/**
 * A message's visible text, and where its artifacts stand in it. It is for display only: nothing is carried out.
 * Until the message is `finished`, an end that may be the start of a tag is held back.
 */
export function useMessageParser(message: Message, finished: boolean): ParsedMessage {
  const [read] = useState(createReader)
  return read(message, finished)
}
