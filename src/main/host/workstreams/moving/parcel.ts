import { promisify } from 'node:util'
import { gunzip, gzip } from 'node:zlib'
import { z } from 'zod'
import { MAX_PARCEL_BYTES } from '#core/contract/moves.ts'
import { branchName, commit, id, images, itemId, label } from '#core/contract/operation.ts'
import { usage } from '#core/contract/replies/transcript.ts'
import { parseJson } from '#core/json.ts'
import { MAX_LINE_BYTES } from '#core/log.ts'
import { MODES } from '#core/policy/request.ts'
import { MAX_IMAGES } from '#core/session/images.ts'

const LENGTH_BYTES = 4
const MAX_QUEUED = 1000
const MAX_JUMPS = 10_000

export const TOO_LARGE = `A task can take ${MAX_PARCEL_BYTES / 2 ** 20} MB with it, and this one has more. Add large files to .gitignore, or push its commits and fetch them on the other host.`
export const DAMAGED = 'What arrived is damaged, or comes from another release of Signalbox. Nothing was made of it.'

const text = z.string().max(MAX_LINE_BYTES)
const message = z.object({ text, images: images.max(MAX_IMAGES).optional() })

const manifest = z.object({
  title: label,
  mode: z.enum(MODES),
  model: label.nullable(),
  effort: id.optional(),
  usage: z.object(usage),
  queue: z.array(message).max(MAX_QUEUED),
  /** The message whose turn the move has stopped. */
  interrupted: message.optional(),
  jumps: z.array(z.object({ to: itemId, at: itemId })).max(MAX_JUMPS),
  /** Set if the agent's own history is in the parcel. After a rewind, it holds only up to `at`. */
  memory: z.object({ nativeId: z.guid(), at: id.optional() }).optional(),
  /** A commit of the files. Its parent is one of the index, whose parent is HEAD. */
  snapshot: commit,
  /** Only a worktree takes its branch with it. */
  branch: branchName.optional(),
  base: branchName.optional(),
  /** The branch has an open pull request. The other host asks the forge itself which that is. */
  hasRequest: z.boolean().optional(),
  /** The last commit that the work has from its base. */
  basePoint: commit.optional(),
  /** The way from the top of the repository to the session's folder. */
  prefix: z.string().max(4096),
})
export type Manifest = z.infer<typeof manifest>

/** All that goes from one host to the other. */
export interface Parcel {
  manifest: Manifest
  /** A git pack. */
  objects: Buffer
  log: Buffer
  history: Buffer
}

const compress = (part: Buffer) => promisify(gzip)(part)
const expand = (part: Buffer) => promisify(gunzip)(part, { maxOutputLength: MAX_PARCEL_BYTES })

/** Each part follows its length. The keys among `secrets` are overwritten in all but the files. */
export async function sealParcel({ manifest, objects, log, history }: Parcel, secrets: string[]): Promise<Buffer> {
  const texts = [Buffer.from(JSON.stringify(manifest)), log, history]
  if (texts.some(({ length }) => length > MAX_PARCEL_BYTES)) throw new Error(TOO_LARGE)
  for (const part of texts) for (const secret of secrets) overwrite(part, secret, '*'.repeat(Buffer.byteLength(secret)))
  const parts = [objects, ...(await Promise.all(texts.map(compress)))]
  const sealed = Buffer.concat(
    parts.flatMap((part) => {
      const length = Buffer.alloc(LENGTH_BYTES)
      length.writeUInt32LE(part.length)
      return [length, part]
    }),
  )
  if (sealed.length > MAX_PARCEL_BYTES) throw new Error(TOO_LARGE)
  return sealed
}

export async function openParcel(sealed: Buffer): Promise<Parcel> {
  let end = 0
  function next(): Buffer {
    const start = end + LENGTH_BYTES
    end = start + sealed.readUInt32LE(end)
    return sealed.subarray(start, end)
  }
  try {
    const objects = next()
    const [first, log, history] = [await expand(next()), await expand(next()), await expand(next())]
    return { manifest: manifest.parse(parseJson(first.toString())), objects, log, history }
  } catch (cause) {
    throw new Error(DAMAGED, { cause })
  }
}

/** Replaces a text, wherever it is, with another of as many bytes. */
export function overwrite(bytes: Buffer, text: string, replacement: string): void {
  for (let at = bytes.indexOf(text); at !== -1; at = bytes.indexOf(text, at + 1)) bytes.write(replacement, at)
}
