import { useEffect, useState } from 'react'
import type { ChangedFile } from '#core/changes/changes.ts'
import { type LineComment, placeOf } from '#core/changes/comments.ts'
import type { Result } from '#core/result.ts'
import { head } from '#core/text.ts'
import { DiffView } from '../visualizers/primitives/diff/diff-view.tsx'
import { type LineNotes, LineNotesContext } from '../visualizers/primitives/diff/line-notes.ts'
import type { DiffLine } from '../visualizers/primitives/diff/lines.ts'
import { CommentBox, type Comments } from './comments.tsx'

/** Enough of a line for the agent to find it by. */
const QUOTED_CHARS = 200

export type ReadTexts = (sides: Pick<ChangedFile, 'before' | 'after'>) => Promise<Result<Texts>>
type Texts = { oldText: string; newText: string }

interface Props {
  readTexts: ReadTexts
  file: ChangedFile
  comments: Comments
}

/** One file's diff, with a box under each line that has a comment. */
export function FileDiff({ readTexts, file: { path, before, after, lines }, comments }: Props) {
  const [texts, setTexts] = useState<Result<Texts>>()
  const isText = lines !== undefined
  useEffect(() => {
    let wanted = isText
    if (isText) void readTexts({ before, after }).then((read) => wanted && setTexts(read))
    return () => {
      wanted = false
    }
  }, [readTexts, before, after, isText])

  if (!isText) return <p className="muted">{path} is a binary file, which has no lines to show.</p>
  if (!texts) return <p className="muted">Reading {path}…</p>
  if (!texts.ok) return <p className="error">{texts.error}</p>

  function blankOn(line: DiffLine): LineComment {
    const side = line.sign === '-' ? 'old' : 'new'
    return { path, side, line: line[side] ?? 0, code: head(line.text, QUOTED_CHARS), text: '' }
  }
  const notes: LineNotes = {
    label: (line) => `Add a comment on ${placeOf(blankOn(line))}`,
    add: (line) => comments.add(blankOn(line)),
    below(line) {
      const comment = comments.find(blankOn(line))
      return comment && <CommentBox comment={comment} comments={comments} />
    },
  }
  return (
    <LineNotesContext value={notes}>
      <DiffView {...texts.value} firstLine={1} language={path} header={<span className="mono">{path}</span>} />
    </LineNotesContext>
  )
}
