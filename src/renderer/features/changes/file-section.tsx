import { ChevronDown, ChevronRight, MessageSquare, Square, SquareCheck, Undo2 } from 'lucide-react'
import { memo } from 'react'
import type { ListedFile } from '#core/changes/changes.ts'
import { count } from '#core/text.ts'
import { Button } from '../../ui/button.tsx'
import { LineCounts } from '../../ui/line-counts.tsx'
import { PathLabel } from '../../ui/path-label.tsx'
import { StrayComments, useComments } from './comments.tsx'
import { describeChange, summaryOf } from './describe.ts'
import { FileDiff } from './file-diff.tsx'
import { StrayFindings } from './findings.tsx'
import { useReview } from './review-context.ts'
import { useRevert } from './use-revert.ts'

interface Props {
  file: ListedFile
  isOpen: boolean
  isViewed: boolean
  /** Some files of the review are committed and some are not, so each says which it is. */
  saysIfCommitted: boolean
  onOpen(file: ListedFile, open: boolean): void
  onViewed(file: ListedFile, viewed: boolean): void
}

/** What happened to one file: in words where lines cannot say it, and then its diff. */
function Body({ file }: { file: ListedFile }) {
  const { path, before, after, lines, lfs, submodule } = file
  const { session, findings } = useReview()
  const sentences = describeChange(file)
  const hasNewContents = before !== after && !submodule
  // Git counts no lines of a file in LFS, which may still be text.
  const isText = lines !== undefined || lfs !== undefined
  if (hasNewContents && !isText) sentences.push(`${path} is a binary file, which has no lines to show.`)
  return (
    <>
      {sentences.length > 0 && <p className="review-remark muted">{sentences.join(' ')}</p>}
      {hasNewContents && isText ? (
        <FileDiff file={file} />
      ) : (
        <>
          <StrayFindings findings={findings.get(path)} />
          <StrayComments session={session} among={(comment) => comment.path === path} />
        </>
      )}
    </>
  )
}

function CommentCount({ path }: { path: string }) {
  const { session, findings } = useReview()
  const own = useComments(session).list.filter((comment) => comment.path === path)
  const length = own.length + (findings.get(path)?.length ?? 0)
  return (
    length > 0 && (
      <span className="review-comment-count row muted" role="img" aria-label={count(length, 'comment')}>
        <MessageSquare />
        {length}
      </span>
    )
  )
}

/** One file of the review, under a header that stays in view for as long as the file does. */
export const FileSection = memo(function FileSection(props: Props) {
  const { file, isOpen, isViewed, saysIfCommitted, onOpen, onViewed } = props
  const { path, lines } = file
  const { readOnlyIn } = useReview()
  const revert = useRevert(file)
  const summary = summaryOf(file)
  const hasCounts = lines !== undefined && (!summary || lines.added + lines.removed > 0)

  return (
    // biome-ignore lint/a11y/useSemanticElements: no form, and a landmark for each file would bury the real ones
    <div className="review-file" role="group" aria-label={path} data-path={path} data-viewed={isViewed}>
      <div className="review-file-header row small" data-file={readOnlyIn ? `${readOnlyIn}/${path}` : path}>
        <button
          type="button"
          className="review-file-name row grow"
          title={path}
          aria-expanded={isOpen}
          data-stop
          onClick={() => onOpen(file, !isOpen)}
        >
          {isOpen ? <ChevronDown /> : <ChevronRight />}
          <PathLabel path={path} />
        </button>
        {!isOpen && <CommentCount path={path} />}
        {summary && <span className="review-file-note muted">{summary}</span>}
        {saysIfCommitted && !file.uncommitted && <span className="review-file-note muted">committed</span>}
        {hasCounts && <LineCounts {...lines} />}
        {revert && (
          <Button look="icon" aria-label={`Revert ${path}`} title="Revert this file" onClick={revert}>
            <Undo2 />
          </Button>
        )}
        <label className="review-viewed row muted">
          <input
            type="checkbox"
            aria-label={`Viewed ${path}`}
            checked={isViewed}
            onChange={({ target }) => onViewed(file, target.checked)}
          />
          {isViewed ? <SquareCheck /> : <Square />}
          <span>Viewed</span>
        </label>
      </div>
      {isOpen && <Body file={file} />}
    </div>
  )
})
