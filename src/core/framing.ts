import { z } from 'zod'
import { anyCaseEnum } from './fields.ts'

// biome-ignore lint/suspicious/noTemplateCurlyInString: this is how a manifest writes it
const PROMPT = '${prompt}'

const EXPECTED = `a framing is "text", "json", or an object with "${PROMPT}" where the message goes`

const template = z.record(z.string(), z.unknown()).refine((object) => JSON.stringify(object).includes(PROMPT), EXPECTED)

/** How a message is written to a line agent: as it is, or as one line of JSON in Signalbox's shape or the agent's own. */
export const framing = z.union([anyCaseEnum(['text', 'json']), template], EXPECTED)
export type Framing = z.infer<typeof framing>

export function frame(chosen: Framing, text: string): string {
  if (chosen === 'text') return text
  const shape = chosen === 'json' ? { type: 'prompt', text: PROMPT } : chosen
  const json = JSON.stringify(shape, (_, value) =>
    typeof value === 'string' ? value.replaceAll(PROMPT, () => text) : value,
  )
  // Some line readers take these for line breaks.
  return json.replace(/[\u0085\u2028\u2029]/g, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`)
}
