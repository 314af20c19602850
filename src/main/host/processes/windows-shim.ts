import { win32 } from 'node:path'

/** A quoted path from the shim's own folder, as the last thing before the arguments are passed on. */
const CMD_TARGET = /"%(?:dp0%|~dp0)\\?([^"\r\n]+)"\s+%\*/i
const PS1_TARGET = /"\$basedir\/([^"\r\n]+)"\s+\$args/i

export interface ShimTarget {
  file: string
  /** A script for Node, not a program. */
  needsNode: boolean
}

export function isShim(file: string): boolean {
  return /\.(cmd|bat|ps1)$/i.test(file)
}

/** What a shim of npm, pnpm or Yarn starts. Running the shim itself would let cmd.exe act on `&` and `%` in arguments. */
export function parseShim(shim: string, text: string): ShimTarget | undefined {
  const relative = (CMD_TARGET.exec(text) ?? PS1_TARGET.exec(text))?.[1]
  if (!relative) return undefined
  const file = win32.join(win32.dirname(shim), relative)
  if (/\.(exe|com)$/i.test(file)) return { file, needsNode: false }
  return /["\\/\s]node(\.exe|\$exe)?["\s]/i.test(text) ? { file, needsNode: true } : undefined
}
