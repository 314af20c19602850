import { useEffect, useState } from 'react'
import type { ChangedFile, Texts } from '#core/changes/changes.ts'
import { type LineComment, placeOf } from '#core/changes/comments.ts'
import type { Result } from '#core/result.ts'
import { head } from '#core/text.ts'
import { DiffView } from '../../visualizers/primitives/diff/diff-view.tsx'
import { type LineNotes, LineNotesContext } from '../../visualizers/primitives/diff/line-notes.ts'
import type { DiffLine } from '../../visualizers/primitives/diff/lines.ts'
import { CommentBox, type Comments } from './comments.tsx'
import { describeChange } from './describe.ts'

/** Enough of a line for the agent to find it by. */
const QUOTED_CHARS = 200

export type ReadTexts = (path: string) => Promise<Result<Texts>>

interface Props {
  readTexts: ReadTexts
  file: ChangedFile
  comments: Comments
}

/** What happened to one file: in words where lines cannot say it, and then its diff. */
export function FileDiff(props: Props) {
  const { before, after, submodule } = props.file
  const sentences = describeChange(props.file)
  const hasSameContents = before === after && before !== null
  return (
    <>
      {sentences.length > 0 && <p className="change-description">{sentences.join(' ')}</p>}
      {!hasSameContents && !submodule && <LineDiff {...props} />}
    </>
  )
}

/** The diff, with a box under each line that has a comment. */
function LineDiff({ readTexts, file: { path, before, after, lines, lfs }, comments }: Props) {
  const [texts, setTexts] = useState<Result<Texts>>()
  // Git counts no lines of a file in LFS, which may still be text.
  const isText = lines !== undefined || lfs !== undefined
  useEffect(() => {
    let wanted = isText
    if (isText)
      void readTexts(path).then((read) => {
        if (wanted) setTexts(read)
      })
    return () => {
      wanted = false
    }
  }, [readTexts, path, before, after, isText])

  if (!isText) return <p className="muted">{path} is a binary file, which has no lines to show.</p>
  if (!texts) return <p className="muted">Reading {path}…</p>
  if (!texts.ok) return <p className={lfs ? 'muted' : 'error'}>{texts.error}</p>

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
