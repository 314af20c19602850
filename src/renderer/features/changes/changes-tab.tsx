import './changes.css'
import './review.css'
import { useAtom } from 'jotai'
import { Columns2, Rows2 } from 'lucide-react'
import { useEffect, useMemo, useRef, useState } from 'react'
import type { Changes, Scope } from '#core/changes/changes.ts'
import { count } from '#core/text.ts'
import { useAction } from '../../state/actions.ts'
import { windowAtom } from '../../state/window-atom.ts'
import { Button } from '../../ui/button.tsx'
import { Empty } from '../../ui/empty.tsx'
import { TreeToggle } from '../../ui/file-tree/tree-toggle.tsx'
import { LineCounts } from '../../ui/line-counts.tsx'
import { StrayThreads, useThreads } from '../pull-requests/threads.tsx'
import { OverlapWarnings } from '../worktrees/overlap-warnings.tsx'
import { StrayComments } from './comments.tsx'
import type { Commit } from './commit-dialog.tsx'
import { createDiffLoader } from './diff-loader.ts'
import { StrayFindings, useFindings } from './findings.tsx'
import { OpinionStatus } from './opinion.tsx'
import { type FileMemory, ReviewContext, type Review as SharedReview } from './review-context.ts'
import { ReviewFooter } from './review-footer.tsx'
import { ReviewList } from './review-list.tsx'
import { ScopePicker } from './scope-picker.tsx'
import type { ListedChanges } from './use-changes.ts'
import { useViewed } from './use-viewed.ts'

/** One choice for each width: side by side suits the widened panel, and is cramped in the usual one. */
const splitAtoms = { usual: windowAtom('review-split', false), wide: windowAtom('review-split-wide', false) }

const NOTHING_SINCE: Record<Scope, string> = {
  turn: 'No file has changed since your last message.',
  session: 'No file has changed since your first message.',
  uncommitted: 'Everything is committed.',
  branch: 'This branch has nothing that its base lacks.',
}

interface Props {
  session: string
  changes: ListedChanges | undefined
  commit: Commit
  /** The panel has been widened, so there is room for the tree. */
  isWide: boolean
  /** The user has asked for the review by a key or a button, and it has yet to take the focus. */
  wantsFocus: boolean
  onFocused(): void
  onScope(scope: Scope): void
}

export function totalLines({ files }: Changes) {
  const sum = (side: 'added' | 'removed') => files.reduce((all, { lines }) => all + (lines?.[side] ?? 0), 0)
  return { added: sum('added'), removed: sum('removed') }
}

/** What the files of a review share. */
export function useReviewOf(session: string, { scope, readOnlyIn }: Changes, split: boolean): SharedReview {
  const kept = useMemo(
    () => ({ loader: createDiffLoader(session, scope), memories: new Map<string, FileMemory>() }),
    [session, scope],
  )
  const threads = useThreads(session)
  const findings = useFindings(session)
  return useMemo(
    () => ({ session, scope, readOnlyIn, split, threads, findings, ...kept }),
    [session, scope, readOnlyIn, split, threads, findings, kept],
  )
}

function Review({
  session,
  changes,
  commit,
  isWide,
  wantsFocus,
  onFocused,
  onScope,
}: Props & { changes: ListedChanges }) {
  const { scope, files, total, base, remark, hasFailed } = changes
  const [split, setSplit] = useAtom(isWide ? splitAtoms.wide : splitAtoms.usual)
  const [wantsTree, setWantsTree] = useState<boolean>()
  const showsTree = wantsTree ?? isWide
  const viewed = useViewed(session, changes)
  const review = useReviewOf(session, changes, split)
  const { threads, findings } = review
  const paths = useMemo(() => new Set(files.map(({ path }) => path)), [files])

  const bar = useRef<HTMLDivElement>(null)
  const scroller = useRef<HTMLDivElement>(null)
  /** What was given the focus. The listing that follows a request can put another list in its place. */
  const focused = useRef<HTMLElement>(null)
  useEffect(() => {
    const { activeElement, body } = document
    const isStillThere =
      activeElement === focused.current || (focused.current?.isConnected === false && activeElement === body)
    if (!wantsFocus && !isStillThere) return
    // The listing can arrive after the user has gone on to a dialog, whose keys must stay its own.
    if (document.querySelector('[role="dialog"]')) return onFocused()
    focused.current = scroller.current ?? bar.current?.querySelector('button') ?? null
    focused.current?.focus({ preventScroll: true })
    onFocused()
  }, [wantsFocus, onFocused, scope, total === 0])

  useAction('diffLayout', total > 0 ? () => setSplit(!split) : undefined)
  const layoutLabel = split ? 'Show unified' : 'Show side by side'
  return (
    <ReviewContext value={review}>
      <div ref={bar} className="review-bar panel-bar row small">
        <ScopePicker scope={scope} base={base} onScope={onScope} />
        {total > 0 && (
          <>
            {total === files.length && <LineCounts {...totalLines(changes)} />}
            <span className="review-progress grow ellipsis muted">
              {viewed.marks.size.toLocaleString('en')} of {total.toLocaleString('en')}
              <span> viewed</span>
            </span>
            <TreeToggle isShown={showsTree} onChange={setWantsTree} />
            <Button look="icon" aria-label={layoutLabel} title={layoutLabel} onClick={() => setSplit(!split)}>
              {split ? <Rows2 /> : <Columns2 />}
            </Button>
          </>
        )}
      </div>
      <div className="review-notes">
        {total > files.length && (
          <p className="review-remark muted">Only the first {count(files.length, 'file')} are listed.</p>
        )}
        {total > 0 && remark && <p className="review-remark muted">{remark}</p>}
        <OverlapWarnings among={[session]} />
        <OpinionStatus session={session} />
        <StrayFindings findings={[...findings].flatMap(([path, all]) => (paths.has(path) ? [] : all))} />
        <StrayComments session={session} among={({ path }) => !paths.has(path)} />
        <StrayThreads
          threads={[...threads].flatMap(([path, all]) => (paths.has(path) ? [] : all))}
          where="on other files"
        />
      </div>
      {total === 0 ? (
        <Empty
          title={hasFailed ? 'The changes could not be listed' : 'No changes'}
          text={remark ?? NOTHING_SINCE[scope]}
        />
      ) : (
        <ReviewList key={scope} files={files} viewed={viewed} showsTree={showsTree} scroller={scroller} />
      )}
      <ReviewFooter session={session} changes={changes} commit={commit} />
    </ReviewContext>
  )
}

/** The review of a session's changes. */
export function ChangesTab({ changes, ...props }: Props) {
  if (!changes) return <p className="review-remark muted">Looking for changes…</p>
  return <Review changes={changes} {...props} />
}
