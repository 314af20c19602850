import { textOf } from '#core/transcript/content.ts'
import type { Attachment, Entry, Skill } from '#core/transcript/entry.ts'
import type { EventOf, Reasoning } from './events.ts'

type Message = EventOf<'MessageEvent'>

/** The lines that OpenHands puts before each skill's own text. */
const SKILL_PREAMBLE = /^The following information has been included.*\n(?:It may or may not be relevant.*\n)?/

/** OpenHands also speaks in the user's role itself, to nudge the model or to pass on a hook's feedback. */
export function speakerOf({ source, llm_message: { role } }: Message): 'user' | 'agent' | 'system' {
  if (role === 'assistant' || (role === undefined && source === 'agent')) return 'agent'
  return (role ?? 'user') === 'user' && (source ?? 'user') === 'user' ? 'user' : 'system'
}

/** Providers report the same reasoning in up to three fields. */
export function reasoningOf({ reasoning_content, thinking_blocks, responses_reasoning_item: item }: Reasoning): string {
  const blocks = thinking_blocks.map(({ thinking }) => thinking)
  return reasoning_content || blocks.join('\n\n') || [...(item?.summary ?? []), ...(item?.content ?? [])].join('\n\n')
}

/** Knowledge comes as one text, with a block for each skill in the order of their names. */
function skillsOf({ activated_skills: names, extended_content }: Message): Skill[] {
  const knowledge = textOf(extended_content).trim()
  if (names.length === 0) return knowledge ? [{ name: 'Added context', content: knowledge }] : []
  const blocks = knowledge.split('<EXTRA_INFO>').slice(1)
  if (blocks.length !== names.length) return [{ name: names.join(', '), content: knowledge }]
  return names.map((name, index) => {
    const block = blocks[index] ?? ''
    return { name, content: block.replace('</EXTRA_INFO>', '').trim().replace(SKILL_PREAMBLE, '').trim() }
  })
}

function imagesOf({ llm_message }: Message): string[] {
  return llm_message.content.flatMap((part) => (part.type === 'image' ? part.image_urls : []))
}

const isEmbedded = (url: string) => url.startsWith('data:image/')

/** Signalbox fetches nothing, so an image that is only linked is given by its address. */
export function messageText(message: Message): string {
  const links = imagesOf(message).filter((url) => !isEmbedded(url))
  return [textOf(message.llm_message.content), ...links].filter(Boolean).join('\n')
}

export function userEntry(message: Message, ts: string): Entry {
  const attachments = imagesOf(message)
    .filter(isEmbedded)
    .map((url): Attachment => ({ kind: 'image', url }))
  const skills = skillsOf(message)
  return {
    kind: 'user',
    ts,
    text: messageText(message),
    ...(attachments.length > 0 && { attachments }),
    ...(skills.length > 0 && { skills }),
  }
}
