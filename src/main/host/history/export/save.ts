import { execFile } from 'node:child_process'
import type { DocumentFormat } from '#core/contract/history.ts'
import { fail, ok, type Result } from '#core/result.ts'
import { head } from '#core/text.ts'
import type { Bundle } from '../../../system/bundle.ts'

/** At four bytes a character, still within the 255 that a file's name may have. */
const NAME_CHARS = 60

export const FILE_TYPES: Record<DocumentFormat, { name: string; extensions: [string] }> = {
  md: { name: 'Markdown', extensions: ['md'] },
  json: { name: 'JSON', extensions: ['json'] },
  recording: { name: 'Recording', extensions: ['jsonl'] },
}

/** A title may hold anything, and this is a file's name on every system. */
export function fileNameOf(title: string, format: DocumentFormat): string {
  const name = head(title.replace(/[^\p{L}\p{M}\p{N}]+/gu, '-'), NAME_CHARS).replace(/^-|-$/g, '')
  return `${name || 'session'}.${FILE_TYPES[format].extensions[0]}`
}

/** Has the command line write the file, so that a long session takes neither the window's time nor the store's. */
export function saveExport(
  bundle: Bundle,
  session: string,
  format: DocumentFormat,
  file: string,
): Promise<Result<void>> {
  const command = [bundle.script('cli'), 'export', `--format=${format}`, `--output=${file}`, '--', session]
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' }
  return new Promise((resolve) => {
    execFile(process.execPath, ['--disable-warning=ExperimentalWarning', ...command], { env }, (error, _, stderr) =>
      resolve(error ? fail(/^signalbox: (.*)/m.exec(stderr)?.[1] ?? `The export failed. ${error.message}`) : ok()),
    )
  })
}
