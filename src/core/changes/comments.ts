export interface LineComment {
  /** Empty if it is about the work as a whole. */
  path: string
  /** A removed line has its number in the old file only. */
  side: 'old' | 'new'
  /** 0 if it is about the file as a whole. */
  line: number
  /** The line as it was when the comment was written, since numbers move. */
  code: string
  text: string
}

export function placeOf({ path, side, line }: Pick<LineComment, 'path' | 'side' | 'line'>): string {
  if (path === '') return 'the whole change'
  if (line === 0) return path
  return `${path}:${line}${side === 'old' ? ' (removed line)' : ''}`
}

export const REVIEW_LEAD = 'Please address these comments on the changes.'

/** A review as one prompt, in the order of the files and their lines. */
export function reviewPrompt(comments: readonly LineComment[]): string {
  const parts = comments
    .toSorted((a, b) => a.path.localeCompare(b.path) || a.line - b.line)
    .map((comment) =>
      [placeOf(comment), comment.code && `> ${comment.code}`, comment.text.trim()].filter(Boolean).join('\n'),
    )
  return [REVIEW_LEAD, ...parts].join('\n\n')
}
