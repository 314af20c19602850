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

/** Returns the reason, if the file is refused. */
function mentionFile({ owner, folder }: Target, file: File): string | undefined {
  const host = hostOf(folder)
  if (host) return `${file.name} is on this machine, and the agent is on ${host}. Copy it there, or paste its text.`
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
    refusals.add(isImage ? await attachImage(target.owner, file) : mentionFile(target, file))
  }
  refusals.delete(undefined)
  if (refusals.size > 0) showError([...refusals].slice(0, MAX_IMAGES).join(' '))
}
