/** Claude takes 5 MB of base64 for one image, the least of any agent. This many bytes encode to less. */
export const MAX_IMAGE_BYTES = 3.5 * 1024 * 1024
/** So many of the largest still fit in one request to a model, which may hold 32 MB. */
export const MAX_IMAGES = 6
/** The formats that every model reads. */
export const IMAGE_TYPES = ['image/png', 'image/jpeg', 'image/gif', 'image/webp']

/** An image travels as a base64 `data:` URL. */
export function splitImage(url: string): { mimeType: string; data: string } {
  return { mimeType: url.slice('data:'.length, url.indexOf(';')), data: url.slice(url.indexOf(',') + 1) }
}
