import { readFile, stat } from 'node:fs/promises'
import PQueue from 'p-queue'
import { fail, messageOf, ok, type Result } from '#core/result.ts'
import type { Settings } from '#core/settings.ts'
import { createSignal } from '#core/signal.ts'
import { isMissing } from '../files/folder.ts'
import { stampOf } from '../files/stamp.ts'
import { decodeText, writeAtomically } from '../files/text-file.ts'
import { DEFAULT_SETTINGS, editSettings, parseSettings } from './parse.ts'

/** Hundreds of times any real settings file. */
const MAX_BYTES = 1024 * 1024
/** Polling one file costs nothing, and unlike a watch it follows links, renames and a folder made later. */
const POLL_MS = 1000

export interface SettingsFile {
  current(): Settings
  /** False while the file has been broken since the start, and the defaults stand in. */
  known(): boolean
  /** Reads the file now, for a change that another process has just made. */
  reload(): Promise<unknown>
  /** What is wrong with the file, if anything. */
  problem(): string | undefined
  /** Sets one value, or removes it with `undefined`. Comments and all else in the file stay. */
  update(path: string[], value: unknown): Promise<Result<void>>
  onChange(listener: () => void): () => void
  close(): void
}

async function readText(file: string): Promise<Result<string>> {
  try {
    if ((await stat(file)).size > MAX_BYTES) return fail('it is larger than 1 MB')
    return decodeText(await readFile(file))
  } catch (error) {
    return isMissing(error) ? ok('') : fail(messageOf(error))
  }
}

/** Follows the file as it is edited. A broken one is reported and left alone, and the last good settings stay. */
export async function openSettings(file: string): Promise<SettingsFile> {
  const changed = createSignal()
  let current = DEFAULT_SETTINGS
  let problem: string | undefined
  let stamp = ''
  /** Reads and writes take turns, so that a slow read never undoes a later write. */
  const queue = new PQueue({ concurrency: 1 })

  async function load(): Promise<Result<string>> {
    stamp = await stampOf(file)
    const text = await readText(file)
    const parsed = text.ok ? parseSettings(text.value) : text
    if (parsed.ok) {
      const { settings, warnings } = parsed.value
      current = settings
      problem = warnings.length > 0 ? `${file}: ${warnings.join(' ')}` : undefined
    } else {
      problem = `${file} cannot be used (${parsed.error}). Mend it, and it is read again at once.`
    }
    changed.emit()
    return parsed.ok ? text : fail(problem ?? parsed.error)
  }

  async function update(path: string[], value: unknown): Promise<Result<void>> {
    const text = await load()
    if (!text.ok) return text
    const edited = editSettings(text.value, path, value)
    const checked = parseSettings(edited)
    if (!checked.ok) return fail(`That setting cannot be used (${checked.error}).`)
    try {
      await writeAtomically(file, edited)
    } catch (error) {
      return fail(`${file} could not be saved: ${messageOf(error)}.`)
    }
    await load()
    return ok()
  }

  async function loadIfChanged(): Promise<void> {
    if ((await stampOf(file)) !== stamp) await load()
  }

  await load()
  // Not `fs.watchFile`: it takes its first look when it can, and never reports a save made before that.
  const poll = setInterval(() => void queue.add(loadIfChanged), POLL_MS).unref()

  return {
    current: () => current,
    problem: () => problem,
    known: () => current !== DEFAULT_SETTINGS,
    reload: () => queue.add(load),
    update: (path, value) => queue.add(() => update(path, value)),
    onChange: changed.subscribe,
    close: () => clearInterval(poll),
  }
}
