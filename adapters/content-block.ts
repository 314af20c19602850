import { z } from 'zod'
import { textParts } from '#core/transcript/content.ts'
import type { ContentPart } from '#core/transcript/tools.ts'
import { maybe, maybeText } from './lenient.ts'

/** MCP's content block, which ACP and Codex both pass on. */
export const contentBlock = z.object({
  type: z.string(),
  text: maybeText,
  data: maybeText,
  mimeType: maybeText,
  uri: maybeText,
  resource: maybe(z.object({ uri: maybeText, text: maybeText })),
})
export type ContentBlock = z.infer<typeof contentBlock>

export function textOfBlock({ type, text, uri, resource }: ContentBlock): string {
  return text ?? resource?.text ?? resource?.uri ?? uri ?? `[${type}]`
}

export function partsOfBlock(block: ContentBlock): ContentPart[] {
  const { type, mimeType, data } = block
  if (type !== 'image' || !mimeType || !data) return textParts(textOfBlock(block))
  return [{ type: 'image', image_urls: [`data:${mimeType};base64,${data}`] }]
}
