import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import path from 'node:path'

/**
 * A text that changes when any of these files, or any file in these folders, is edited, added, removed or renamed.
 * It reads no contents, so it stays quick enough for every start.
 * @param {string[]} paths
 * @returns {string}
 */
export function describeFiles(paths) {
  return paths.map(describeFile).join('')
}

/** @param {string} file */
function describeFile(file) {
  const stats = statSync(file, { throwIfNoEntry: false })
  if (!stats) return ''
  if (!stats.isDirectory()) return `${file} ${stats.size} ${stats.mtimeMs}\n`
  // Type checks leave their caches among the sources.
  const names = readdirSync(file).filter((name) => !name.endsWith('.tsbuildinfo'))
  return describeFiles(names.sort().map((name) => path.join(file, name)))
}

/** @param {string} stamp */
export function readStamp(stamp) {
  try {
    return readFileSync(stamp, 'utf8')
  } catch {
    return undefined
  }
}

/**
 * @param {string} stamp
 * @param {string} description
 */
export function writeStamp(stamp, description) {
  try {
    mkdirSync(path.dirname(stamp), { recursive: true })
    writeFileSync(stamp, description)
  } catch {
    // A stamp only saves time: without one, the step runs again.
  }
}
