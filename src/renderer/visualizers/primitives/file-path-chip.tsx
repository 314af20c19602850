import './primitives.css'
import { type ReactNode, use } from 'react'
import { openClicked } from '../../state/files.ts'
import { ScopeContext } from '../../state/transcript-scope.ts'
import { relativeTo } from '../../ui/format.ts'
import { reveal } from '../../ui/reveal.tsx'

export interface FilePathChipProps {
  /** Absolute, or from the session's folder. */
  path: string
  /** The first line and, if there are more, the last. -1 is the end of the file. */
  range?: readonly number[] | null
  /** Shown in place of the path. */
  children?: ReactNode
}

export function describeRange([first, last = first]: readonly number[]): string {
  return last === first ? `${first}` : `${first}–${last === -1 ? 'end' : last}`
}

/** A file's name, which opens the file in the viewer or in the user's editor. */
export function FilePathChip({ path, range, children }: FilePathChipProps) {
  const { session, folder } = use(ScopeContext)
  const first = range?.[0]
  const line = first !== undefined && Number.isInteger(first) && first > 0 ? first : undefined
  const name = relativeTo(folder, path) + (range && line ? `:${describeRange(range)}` : '')
  return (
    <button
      type="button"
      className={children ? 'file-chip' : 'file-chip mono'}
      aria-label={`Open ${name}`}
      title={`Open ${name}`}
      data-session={session}
      data-file={path}
      data-line={line}
      onClick={(event) => openClicked(session, { path, line }, event)}
    >
      {children ?? reveal(name)}
    </button>
  )
}
