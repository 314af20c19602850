import { createContext, type ReactNode } from 'react'
import type { DiffLine } from './lines.ts'

/** Lets the numbered lines of a diff take notes. */
export interface LineNotes {
  /** Names the button that adds one. */
  label(line: DiffLine): string
  add(line: DiffLine): void
  below(line: DiffLine): ReactNode
}

export const LineNotesContext = createContext<LineNotes | undefined>(undefined)
