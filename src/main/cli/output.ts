import { once } from 'node:events'

export const FAILURE = 1
export const WRONG_USAGE = 2

/** Waits for a slow reader, so that a long export takes no more memory than a short one. */
export async function print(data: string | Uint8Array): Promise<void> {
  if (!process.stdout.write(data)) await once(process.stdout, 'drain')
}

export const printJson = (value: unknown) => print(`${JSON.stringify(value, null, 2)}\n`)

/** Gives the exit code. */
export function complain(message: string, code = FAILURE): number {
  // It may quote an agent, or another machine.
  process.stderr.write(`signalbox: ${plainText(message)}\n`)
  return code
}

/** Titles and paths come from agents and files, and must not drive the terminal. */
export function plain(text: string): string {
  return text.replace(/[\p{Cc}\p{Bidi_Control}]/gu, '\ufffd')
}

/** Likewise, but with its lines and tabs. */
export const plainText = (text: string): string => text.replaceAll('\r\n', '\n').replace(/[^\n\t]+/g, plain)

export function table(rows: string[][]): string {
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((max, row) => Math.max(max, row[column]?.length ?? 0), 0),
  )
  const line = (row: string[]) => row.map((cell, column) => plain(cell).padEnd(widths[column] ?? 0)).join('  ')
  return rows.map((row) => `${line(row).trimEnd()}\n`).join('')
}
