import { lstat, readdir } from 'node:fs/promises'
import { join } from 'node:path'

/** Programs keep these only to start sooner. */
const CACHES = /^(node|v8)-compile-cache/

async function hasFileSince(folder: string, since: number, except: string[] = []): Promise<boolean> {
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    if (except.includes(entry.name) || CACHES.test(entry.name)) continue
    const path = join(folder, entry.name)
    if (entry.isDirectory() ? await hasFileSince(path, since) : (await lstat(path)).ctimeMs >= since) return true
  }
  return false
}

/**
 * Whether a sandbox has written a file since this time that would end with it. `temporary` is its `$TMPDIR`. On Linux it
 * also has a `/tmp` of its own, which is seen through the process `inside`, and in which `mounted` are the machine's.
 */
export async function hasTemporaryFiles(
  since: number,
  temporary: string,
  inside?: number,
  mounted: string[] = [],
): Promise<boolean> {
  if (await hasFileSince(temporary, since)) return true
  const names = mounted.flatMap((path) => /^\/tmp\/([^/]+)/.exec(path)?.[1] ?? [])
  return inside !== undefined && hasFileSince(`/proc/${inside}/root/tmp`, since, names)
}
