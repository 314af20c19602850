import { stat } from 'node:fs/promises'

/**
 * Differs once the file has changed, and is empty if there is none.
 * Take it before reading: a write during the read then shows as a change.
 */
export async function stampOf(file: string): Promise<string> {
  const stats = await stat(file).catch(() => undefined)
  return stats ? `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : ''
}
