import { splitImage } from '#core/session/images.ts'

/** A message of the user's. Only one with a `uuid` can be taken back out of Claude's own queue. */
export function userLine(text: string, images: string[] = [], uuid?: string): string {
  const pictures = images
    .map(splitImage)
    .map(({ mimeType, data }) => ({ type: 'image', source: { type: 'base64', media_type: mimeType, data } }))
  const content = text === '' ? pictures : [...pictures, { type: 'text', text }]
  return JSON.stringify({ type: 'user', message: { role: 'user', content }, parent_tool_use_id: null, uuid })
}
