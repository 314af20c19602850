import { IMAGE_TYPES, MAX_IMAGE_BYTES, MAX_IMAGES } from '#core/session/images.ts'
import { showError } from '../../ui/toast.tsx'
import { attachedOf } from './draft.ts'

/** More than this would push what the user is writing out of the field. */
const FOLD_CHARS = 2000
const FOLD_LINES = 20

export const isLong = (text: string): boolean =>
  text.length > FOLD_CHARS || text.split('\n', FOLD_LINES + 1).length > FOLD_LINES

async function readImage(file: File): Promise<string | undefined> {
  const reader = new FileReader()
  await new Promise((resolve) => {
    reader.onloadend = resolve
    reader.readAsDataURL(file)
  })
  // A model refuses a broken image, and then every later message of that conversation.
  const picture = await createImageBitmap(file).catch(() => undefined)
  picture?.close()
  return picture && typeof reader.result === 'string' ? reader.result : undefined
}

/** Returns the reason, if the file is refused. */
async function attachImage(session: string, file: File): Promise<string | undefined> {
  if (!IMAGE_TYPES.includes(file.type))
    return `${file.name} is not a PNG, JPEG, GIF or WebP image. Name other files with @.`
  if (file.size > MAX_IMAGE_BYTES) return `${file.name} is over ${MAX_IMAGE_BYTES / 1024 / 1024} MB. Crop or shrink it.`
  const url = await readImage(file)
  if (!url) return `${file.name} could not be read as an image.`
  const attached = attachedOf(session)
  const { images, pastes } = attached.get()
  if (images.length >= MAX_IMAGES) return `A message can hold ${MAX_IMAGES} images. Send the rest in another.`
  attached.set({ images: [...images, url], pastes })
  return undefined
}

export async function attachImages(session: string, files: File[]): Promise<void> {
  const refusals = new Set<string | undefined>()
  for (const file of files) refusals.add(await attachImage(session, file))
  refusals.delete(undefined)
  if (refusals.size > 0) showError([...refusals].slice(0, MAX_IMAGES).join(' '))
}
