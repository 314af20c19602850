export interface LineComment {
  path: string
  /** A removed line has its number in the old file only. */
  side: 'old' | 'new'
  line: number
  /** The line as it was when the comment was written, since numbers move. */
  code: string
  text: string
}

export const placeOf = ({ path, side, line }: Pick<LineComment, 'path' | 'side' | 'line'>): string =>
  `${path}:${line}${side === 'old' ? ' (removed line)' : ''}`

export const REVIEW_LEAD = 'Please address these comments on the changes.'

/** A review as one prompt, in the order of the files and their lines. */
export function reviewPrompt(comments: readonly LineComment[]): string {
  const parts = comments
    .toSorted((a, b) => a.path.localeCompare(b.path) || a.line - b.line)
    .map((comment) => `${placeOf(comment)}\n> ${comment.code}\n${comment.text.trim()}`)
  return [REVIEW_LEAD, ...parts].join('\n\n')
}
