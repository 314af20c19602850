import { relative, sep } from 'node:path'

/** One save is several events, and an editor's swap leaves the file missing for a moment. */
const SETTLE_MS = 80
/** Each watched path takes from a supply that the whole system shares. */
const MAX_DEPTH = 8
const MAX_PATHS = 2000

const IGNORED = /^(?:node_modules|\.git|\.venv|__pycache__|.*\.log)$/

/**
 * Calls back when something in a folder changes, and once when watching has begun. Returns the function that ends it.
 */
export function watchAddon(folder: string, onChange: () => void): () => Promise<void> {
  const watched = new Set<string>()
  let timer: NodeJS.Timeout | undefined
  let closed = false

  function ignored(path: string): boolean {
    const parts = relative(folder, path).split(sep)
    if (parts.some((part) => IGNORED.test(part))) return true
    // The manifest is at the top, and must never be crowded out.
    if (parts.length > 1 && watched.size >= MAX_PATHS) return !watched.has(path)
    watched.add(path)
    return false
  }

  function schedule(): void {
    if (closed) return
    timer ??= setTimeout(() => {
      timer = undefined
      onChange()
    }, SETTLE_MS)
  }

  const watcher = import('chokidar').then(({ watch }) =>
    watch(folder, { ignored, ignoreInitial: true, followSymlinks: false, depth: MAX_DEPTH })
      .on('ready', schedule)
      .on('all', schedule)
      .on('unlink', (path) => watched.delete(path))
      // What cannot be watched usually cannot be read either, and loading says so.
      .on('error', schedule),
  )

  return async () => {
    closed = true
    clearTimeout(timer)
    await (await watcher).close()
  }
}
