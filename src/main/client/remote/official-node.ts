import { createHash } from 'node:crypto'
import type { NodeOffer } from '#core/contract/hosts.ts'
import { fail, messageOf, ok, type Result } from '#core/result.ts'
import type { Environment } from '../../host/processes/environment.ts'

/** The first with SQLite's full-text search and zstd. */
export const OLDEST_NODE = 24

const OFFICIAL = 'https://nodejs.org/dist'
/** Several times the size of any build. */
const MAX_DOWNLOAD_BYTES = 300 * 1024 * 1024

/** `NODEJS_ORG_MIRROR` is the variable that node-gyp reads too. */
export function offerNode(platform: string, env: Environment): NodeOffer {
  const mirror = (env.NODEJS_ORG_MIRROR || OFFICIAL).replace(/\/+$/, '')
  return { source: `${mirror}/latest-v${OLDEST_NODE}.x`, platform }
}

type OnProgress = (bytesDone: number, bytes: number) => void

async function download(url: string, signal: AbortSignal, onProgress?: OnProgress): Promise<Buffer> {
  const response = await fetch(url, { signal })
  if (!response.ok || !response.body) throw new Error(`${url} answered ${response.status}`)
  const chunks: Uint8Array[] = []
  let bytesDone = 0
  for await (const chunk of response.body) {
    bytesDone += chunk.length
    if (bytesDone > MAX_DOWNLOAD_BYTES) throw new Error(`${url} is too large`)
    chunks.push(chunk)
    onProgress?.(bytesDone, Math.max(bytesDone, Number(response.headers.get('content-length'))))
  }
  return Buffer.concat(chunks)
}

/** Gives the archive, once it matches its published sum. This machine fetches it, since the other may have no network. */
export async function downloadNode(
  { source, platform }: NodeOffer,
  signal: AbortSignal,
  onProgress: OnProgress,
): Promise<Result<Buffer>> {
  try {
    const sums = (await download(`${source}/SHASUMS256.txt`, signal)).toString()
    const listed = new RegExp(String.raw`^([\da-f]{64}) +(node-v[\d.]+-${platform}\.tar\.gz)\s*$`, 'm').exec(sums)
    if (!listed) return fail(`${source} lists no build of Node for ${platform}.`)
    const [, sum, file] = listed
    const archive = await download(`${source}/${file}`, signal, onProgress)
    const isIntact = createHash('sha256').update(archive).digest('hex') === sum
    return isIntact ? ok(archive) : fail(`${file} does not match its published sum, so it was not installed.`)
  } catch (error) {
    const cause = error instanceof Error && error.cause ? error.cause : error
    return fail(`Node could not be downloaded from ${source} (${messageOf(cause)}).`)
  }
}
