import '../../visualizers/primitives/diff/diff.css'
import { useSetAtom } from 'jotai'
import { Undo2 } from 'lucide-react'
import { type CSSProperties, useCallback, useEffect, useLayoutEffect, useMemo, useRef, useState } from 'react'
import { type ChangedFile, markOf } from '#core/changes/changes.ts'
import { type LineComment, placeOf } from '#core/changes/comments.ts'
import type { Result } from '#core/result.ts'
import { head } from '#core/text.ts'
import { Button } from '../../ui/button.tsx'
import { hunksOf } from '../../visualizers/primitives/diff/hunks.ts'
import { layOut, type Row, type Unfolded } from '../../visualizers/primitives/diff/layout.ts'
import { type LineNotes, LineNotesContext } from '../../visualizers/primitives/diff/line-notes.ts'
import type { DiffLine } from '../../visualizers/primitives/diff/lines.ts'
import { Rows } from '../../visualizers/primitives/diff/rows.tsx'
import { lineOfThread, type Written } from '../pull-requests/thread-lines.ts'
import { StrayThreads, ThreadBox } from '../pull-requests/threads.tsx'
import { CommentBox, isSameComment, QUOTED_CHARS, StrayComments, useComments } from './comments.tsx'
import type { LoadedDiff } from './diff-loader.ts'
import { FindingBox, StrayFindings } from './findings.tsx'
import { NearView } from './near-view.tsx'
import { askToRestoreAtom } from './restore-dialog.tsx'
import { useReview } from './review-context.ts'
import { focusStop } from './stops.ts'

const LINE_PX = 19
/** The context and the folds of a typical change. */
const CONTEXT_LINES = 8

export const estimateHeight = ({ lines }: ChangedFile): number =>
  ((lines ? lines.added + lines.removed : 0) + CONTEXT_LINES) * LINE_PX

const lineKey = ({ sign, old, new: next }: DiffLine) => (sign === '-' ? `-${old}` : `+${next}`)

function blankComment(path: string, line: DiffLine): LineComment {
  const side = line.sign === '-' ? 'old' : 'new'
  return { path, side, line: line[side] ?? 0, code: head(line.text, QUOTED_CHARS), text: '' }
}

function hasLineOf(comment: LineComment, chunks: Row[][]): boolean {
  const isIt = (line: DiffLine | undefined) =>
    line?.[comment.side] === comment.line && isSameComment(blankComment(comment.path, line), comment)
  return chunks.some((rows) => rows.some((row) => row.kind === 'line' && (isIt(row.left) || isIt(row.right))))
}

/** By the key of their line. Those without a line among the rows are under `undefined`. */
function placeNotes<Note extends Written>(notes: Note[], chunks: Row[][]): Map<string | undefined, Note[]> {
  if (notes.length === 0) return new Map()
  const shown = chunks.flat().flatMap((row) => (row.kind === 'line' ? [row.left ?? [], row.right ?? []].flat() : []))
  return Map.groupBy(notes, (note) => {
    const line = lineOfThread(note, shown)
    return line && lineKey(line)
  })
}

/** When the file changes, its last diff stays until the next is ready. */
function useLoadedDiff(file: ChangedFile): Result<LoadedDiff> | undefined {
  const { loader } = useReview()
  const [diff, setDiff] = useState(() => loader.known(file))
  useEffect(() => {
    const known = loader.known(file)
    return known ? setDiff(known) : loader.load(file, setDiff)
  }, [loader, markOf(file)])
  return diff
}

/** A file's changed lines, which take comments and can be reverted one run at a time. */
export function FileDiff({ file }: { file: ChangedFile }) {
  const { session, memories, findings } = useReview()
  const diff = useLoadedDiff(file)
  if (!diff) {
    const height = memories.get(file.path)?.heightPx ?? estimateHeight(file)
    return <div className="review-loading" style={{ height }} />
  }
  if (diff.ok) return <Lines file={file} diff={diff.value} />
  return (
    <>
      <p className="review-remark muted">{diff.error}</p>
      <StrayFindings findings={findings.get(file.path)} />
      <StrayComments session={session} among={({ path }) => path === file.path} />
    </>
  )
}

/** The folds that the user has opened. A new change has other folds. */
function useUnfolded(path: string, mark: string): [Unfolded, (at: number, lines: number) => void] {
  const { memories } = useReview()
  const [memory, setMemory] = useState(memories.get(path))
  const unfolded = useMemo(() => (memory?.mark === mark ? memory.unfolded : new Map()), [memory, mark])
  const unfold = useCallback(
    (at: number, lines: number) => {
      // The button is about to go, and would take the focus with it.
      if (document.activeElement) focusStop(document.activeElement, 'previous', { preventScroll: true })
      setMemory({ mark, unfolded: new Map(unfolded).set(at, (unfolded.get(at) ?? 0) + lines) })
    },
    [mark, unfolded],
  )
  return [unfolded, unfold]
}

function Lines({ file: { path, renamedFrom, modes }, diff }: { file: ChangedFile; diff: LoadedDiff }) {
  const { session, scope, readOnlyIn, split: wantsSplit, threads, findings, memories } = useReview()
  const { before, after, lines } = diff
  const mark = markOf({ path, before, after })
  const comments = useComments(session)
  const askToRestore = useSetAtom(askToRestoreAtom)
  const [unfolded, unfold] = useUnfolded(path, mark)
  const twoSided = before !== null && after !== null
  const split = wantsSplit && twoSided
  const chunks = useMemo(() => layOut(lines, split, unfolded), [lines, split, unfolded])
  const hunks = useMemo(() => new Map(hunksOf(lines).map(({ first, hunk }) => [lineKey(first), hunk])), [lines])
  const threadsAt = useMemo(() => placeNotes(threads.get(path) ?? [], chunks), [threads, path, chunks])
  const findingsAt = useMemo(() => {
    const onNewSide = findings.get(path)?.map((finding) => ({ ...finding, side: 'new' as const }))
    return placeNotes(onNewSide ?? [], chunks)
  }, [findings, path, chunks])

  const box = useRef<HTMLDivElement>(null)
  useLayoutEffect(() => {
    const element = box.current
    return () => void memories.set(path, { mark, unfolded, heightPx: element?.offsetHeight })
  }, [memories, path, mark, unfolded])

  function revertButton(line: DiffLine) {
    const hunk = line.sign === ' ' ? undefined : hunks.get(lineKey(line))
    if (!hunk || !twoSided || modes?.after === 'link' || readOnlyIn) return null
    const restoration = { kind: 'revert-hunk', scope, path, renamedFrom, seen: { before, after }, hunk } as const
    return (
      <Button
        look="icon"
        className="revert-hunk"
        aria-label={`Revert the change at ${path}:${hunk.new.start + 1}`}
        title="Revert this change"
        onClick={() => askToRestore({ session, restoration })}
      >
        <Undo2 />
      </Button>
    )
  }

  const notes: LineNotes = {
    label: (line) => `Add a comment on ${placeOf(blankComment(path, line))}`,
    add: (line) => comments.add(blankComment(path, line)),
    tools: revertButton,
    below(line) {
      const comment = comments.find(blankComment(path, line))
      const boxes = threadsAt.get(lineKey(line))?.map((thread) => <ThreadBox key={thread.id} thread={thread} />)
      const found = findingsAt.get(lineKey(line))
      return (
        (comment || boxes || found) && (
          <>
            {boxes}
            {found?.map((finding) => (
              <FindingBox key={finding.id} finding={finding} at={blankComment(path, line)} />
            ))}
            {comment && <CommentBox comment={comment} comments={comments} />}
          </>
        )
      )
    },
  }
  const digits = { '--digits': Math.max(3, String(lines.length).length) } as CSSProperties
  return (
    <div ref={box} className="review-lines mono" style={digits}>
      <StrayComments session={session} among={(comment) => comment.path === path && !hasLineOf(comment, chunks)} />
      <StrayFindings findings={findingsAt.get(undefined)} />
      <StrayThreads threads={threadsAt.get(undefined) ?? []} where="on lines that are not shown" />
      {chunks.length === 0 && <p className="review-remark muted">The file is empty.</p>}
      <LineNotesContext value={notes}>
        {chunks.map((rows, index) => (
          <NearView key={index} estimatedPx={rows.length * LINE_PX} startsDrawn={index === 0}>
            <Rows
              rows={rows}
              before={chunks[index - 1]}
              language={path}
              split={split}
              numbered
              twoSided
              narrowGutter
              exact={false}
              onUnfold={unfold}
            />
          </NearView>
        ))}
      </LineNotesContext>
    </div>
  )
}
