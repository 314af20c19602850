import { MAX_UPLOAD_BYTES } from '#core/contract/limits.ts'
import { hostOf } from '#core/hosts.ts'
import { IMAGE_TYPES, MAX_IMAGE_BYTES, MAX_IMAGES } from '#core/session/images.ts'
import { bridge } from '../../state/bridge.ts'
import { relativeTo } from '../../ui/format.ts'
import { showError } from '../../ui/toast.tsx'
import { attachedOf, draftOf } from './draft.ts'
import { mentionOf } from './mention.ts'

/** More than this would push what the user is writing out of the field. */
const FOLD_CHARS = 2000
const FOLD_LINES = 20

/** The message that files are given to. */
interface Target {
  /** Whose draft it is. */
  owner: string
  /** Where its agent works. Empty until the user has chosen. */
  folder: string
  takesImages: boolean
}

export const isLong = (text: string): boolean =>
  text.length > FOLD_CHARS || text.split('\n', FOLD_LINES + 1).length > FOLD_LINES

/** Gives nothing for a folder, or a file that has gone. */
async function readDataUrl(file: Blob): Promise<string | undefined> {
  const reader = new FileReader()
  await new Promise((resolve) => {
    reader.onloadend = resolve
    reader.readAsDataURL(file)
  })
  return typeof reader.result === 'string' ? reader.result : undefined
}

async function readImage(file: File): Promise<string | undefined> {
  const url = await readDataUrl(file)
  // A model refuses a broken image, and then every later message of that conversation.
  const picture = await createImageBitmap(file).catch(() => undefined)
  picture?.close()
  return picture && url
}

/** Returns the reason, if the file is refused. */
async function attachImage(session: string, file: File): Promise<string | undefined> {
  if (file.size > MAX_IMAGE_BYTES) return `${file.name} is over ${MAX_IMAGE_BYTES / 1024 / 1024} MB. Crop or shrink it.`
  const url = await readImage(file)
  return url ? addImage(session, url) : `${file.name} could not be read as an image.`
}

/** Adds a `data:` URL to a draft. Returns the reason, if it is refused. */
export function addImage(session: string, url: string): string | undefined {
  const attached = attachedOf(session)
  const { images, pastes } = attached.get()
  if (images.length >= MAX_IMAGES) return `A message can hold ${MAX_IMAGES} images. Send the rest in another.`
  attached.set({ images: [...images, url], pastes })
  return undefined
}

/** Puts a text at the end of a draft. */
export function addToDraft(owner: string, text: string, separator = ' '): void {
  const draft = draftOf(owner)
  draft.set([draft.get().trimEnd(), text].filter(Boolean).join(separator))
}

/** Names a copy that is made on the agent's host. Returns the reason, if the file is refused. */
async function mentionCopy({ owner, folder }: Target, host: string, file: File): Promise<string | undefined> {
  const { name, size } = file
  if (size > MAX_UPLOAD_BYTES)
    return `${name} is over ${MAX_UPLOAD_BYTES / 1024 / 1024} MB. Copy it to ${host} yourself.`
  const url = await readDataUrl(file)
  if (url === undefined) return `${name} is a folder or cannot be read. Copy it to ${host} yourself.`
  const copy = await bridge.uploadFile({ folder, name, base64: size === 0 ? '' : url.slice(url.lastIndexOf(',') + 1) })
  if (!copy.ok) return `${name} was not copied to ${host}. ${copy.error}`
  addToDraft(owner, mentionOf(copy.value))
  return undefined
}

/** Returns the reason, if the file is refused. */
async function mentionFile(target: Target, file: File): Promise<string | undefined> {
  const { owner, folder } = target
  const host = hostOf(folder)
  if (host) return mentionCopy(target, host, file)
  const path = bridge.pathOfDropped(file)
  if (!path.ok) return `${file.name} is not on the disk, where the agent could read it. Save it first.`
  addToDraft(owner, mentionOf(folder === '' ? path.value : relativeTo(folder, path.value)))
  return undefined
}

/** An image goes with the message, if the agent takes images. Any other file, or a folder, is named by its path. */
export async function attachFiles(target: Target, files: File[]): Promise<void> {
  const refusals = new Set<string | undefined>()
  for (const file of files) {
    const isImage = target.takesImages && IMAGE_TYPES.includes(file.type)
    refusals.add(await (isImage ? attachImage(target.owner, file) : mentionFile(target, file)))
  }
  refusals.delete(undefined)
  if (refusals.size > 0) showError([...refusals].slice(0, MAX_IMAGES).join(' '))
}
