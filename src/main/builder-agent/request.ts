import type { ChatMessage } from '../host/agents/builder/endpoint.ts'
import type { Setup } from '../host/agents/builder/setup.ts'
import { describeProject, type Project } from './context.ts'
import { type Exchange, latest, sizeOf } from './conversation.ts'
import { instructionsFor } from './instructions.ts'
import { lastAnswerOf, noteOfEdits } from './own-edits.ts'

/** Each model counts differently. Code runs at three to four. */
const CHARS_PER_TOKEN = 3
/** The rest of the context is left for the answer. */
const REQUEST_SHARE = 0.7
/** Of the room beside the instructions and the prompt. Files get what history leaves. */
const HISTORY_SHARE = 0.35

export interface Prompt {
  text: string
  /** As `data:` URLs. */
  images: string[]
}

export interface Situation {
  folder: string
  /** Where its exchanges are saved. */
  file: string
  planning: boolean
  exchanges: readonly Exchange[]
}

/** What the model is sent. The files come last, so that a server can reuse its work on all that is before them. */
export async function composeMessages(
  { contextTokens, key }: Setup,
  { folder, file, planning, exchanges }: Situation,
  { text, images }: Prompt,
  signal: AbortSignal,
): Promise<{ messages: ChatMessage[]; project: Project }> {
  const instructions = instructionsFor(planning)
  const free = Math.max(0, contextTokens * REQUEST_SHARE * CHARS_PER_TOKEN - instructions.length - text.length)
  const history = latest(exchanges, free * HISTORY_SHARE)
  const room = history.reduce((left, exchange) => left - sizeOf(exchange), free)
  const { prompt: before = '', answer = '' } = exchanges.at(-1) ?? {}
  const lastAnswer = await lastAnswerOf(file, exchanges)
  const project = await describeProject({ folder, room, mentions: [text, answer, before], lastAnswer, key, signal })
  const last = `${project.text}${noteOfEdits(project.edited)}\n\n${text}`
  const pictures = images.map((url) => ({ type: 'image_url', image_url: { url } }) as const)
  const messages: ChatMessage[] = [
    { role: 'system', content: instructions },
    ...history.flatMap(({ prompt, answer }): ChatMessage[] => [
      { role: 'user', content: prompt || '(An image.)' },
      { role: 'assistant', content: answer },
    ]),
    { role: 'user', content: pictures.length > 0 ? [{ type: 'text', text: last }, ...pictures] : last },
  ]
  return { messages, project }
}
