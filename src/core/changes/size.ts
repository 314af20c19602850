import type { ChangedFile } from './changes.ts'

export interface DiffSize {
  files: number
  added: number
  removed: number
}

export function sizeOf(files: ChangedFile[]): DiffSize {
  const sum = (side: 'added' | 'removed') => files.reduce((all, { lines }) => all + (lines?.[side] ?? 0), 0)
  return { files: files.length, added: sum('added'), removed: sum('removed') }
}
