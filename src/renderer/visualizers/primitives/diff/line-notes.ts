import { createContext, type ReactNode } from 'react'
import type { DiffLine } from './lines.ts'

/** Makes a diff part of a review: its numbered lines take notes, and its folds open a little at a time. */
export interface LineNotes {
  /** Names the button that adds one. */
  label(line: DiffLine): string
  add(line: DiffLine): void
  /** Buttons at the end of the line. */
  tools(line: DiffLine): ReactNode
  below(line: DiffLine): ReactNode
}

export const LineNotesContext = createContext<LineNotes | undefined>(undefined)
