import { atom, useAtom, useSetAtom } from 'jotai'
import { atomWithStorage } from 'jotai/utils'
import { X } from 'lucide-react'
import { type KeyboardEvent, useEffect, useRef } from 'react'
import { type LineComment, placeOf } from '#core/changes/comments.ts'
import { Button } from '../../ui/button.tsx'
import { hasMod, isComposing } from '../../ui/keys.ts'
import { focusStop } from './stops.ts'

/** Enough of a line for the agent to find it by. */
export const QUOTED_CHARS = 200

/** Unsent comments by session. They are stored as they are typed. */
const commentsAtom = atomWithStorage<Record<string, LineComment[]>>('review-comments', {}, undefined, {
  getOnInit: true,
})

export const forgetCommentsAtom = atom(null, (_, set, session: string) =>
  set(commentsAtom, ({ [session]: _gone, ...others }) => others),
)

/** Two comments are the same if they are on the same line of the same code. */
export const isSameComment = (a: LineComment, b: LineComment): boolean =>
  a.line === b.line && a.path === b.path && a.side === b.side && a.code === b.code

/** The comment that the user has just asked for. A box that merely scrolls into view must not take the focus. */
const wantsFocusAtom = atom<LineComment | undefined>(undefined)

/** A session's unsent review comments. */
export interface Comments {
  list: LineComment[]
  find(comment: LineComment): LineComment | undefined
  add(comment: LineComment): void
  edit(comment: LineComment): void
  remove(...comments: LineComment[]): void
}

export function useComments(session: string): Comments {
  const [all, setAll] = useAtom(commentsAtom)
  const setWantsFocus = useSetAtom(wantsFocusAtom)
  const list = all[session] ?? []
  const change = (next: (list: LineComment[]) => LineComment[]) =>
    setAll(({ [session]: own = [], ...others }) => {
      const changed = next(own)
      return changed.length > 0 ? { ...others, [session]: changed } : others
    })
  return {
    list,
    find: (comment: LineComment) => list.find((other) => isSameComment(other, comment)),
    add(comment: LineComment) {
      change((own) => (own.some((other) => isSameComment(other, comment)) ? own : [...own, comment]))
      setWantsFocus(comment)
    },
    edit: (comment: LineComment) =>
      change((own) => own.map((other) => (isSameComment(other, comment) ? comment : other))),
    remove: (...gone: LineComment[]) =>
      change((own) => own.filter((other) => !gone.some((one) => isSameComment(other, one)))),
  }
}

interface BoxProps {
  comment: LineComment
  comments: Comments
  /** Its line is not shown above it, so it names and quotes that line. */
  isStray?: boolean
}

export function CommentBox({ comment, comments, isStray = false }: BoxProps) {
  const place = placeOf(comment)
  const field = useRef<HTMLTextAreaElement>(null)
  const [wantsFocus, setWantsFocus] = useAtom(wantsFocusAtom)
  const isWanted = wantsFocus !== undefined && isSameComment(wantsFocus, comment)
  useEffect(() => {
    if (!isWanted) return
    field.current?.focus()
    setWantsFocus(undefined)
  }, [isWanted, setWantsFocus])

  function leave(remove: boolean): void {
    if (field.current) focusStop(field.current, 'previous')
    if (remove) comments.remove(comment)
  }

  function onKeyDown(event: KeyboardEvent): void {
    const isDone = event.key === 'Escape' || (event.key === 'Enter' && hasMod(event.nativeEvent))
    if (!isDone || isComposing(event.nativeEvent)) return
    // Otherwise Escape would also stop the agent.
    event.preventDefault()
    leave(comment.text.trim() === '')
  }

  return (
    <div className="line-comment">
      <div className="row small muted">
        <span className="grow ellipsis">You, not sent yet{isStray && ` · ${place}`}</span>
        <Button look="icon" aria-label={`Remove the comment on ${place}`} onClick={() => leave(true)}>
          <X />
        </Button>
      </div>
      {isStray && comment.code && <code className="ellipsis muted">{comment.code}</code>}
      <textarea
        ref={field}
        dir="auto"
        aria-label={`Comment on ${place}`}
        placeholder="What should change here?"
        value={comment.text}
        onChange={(event) => comments.edit({ ...comment, text: event.target.value })}
        onKeyDown={onKeyDown}
      />
    </div>
  )
}

/** Comments whose lines have changed or are not shown. They will be sent too, so they stay in sight. */
export function StrayComments({ session, among }: { session: string; among(comment: LineComment): boolean }) {
  const comments = useComments(session)
  return comments.list
    .filter(among)
    .map((comment) => (
      <CommentBox key={placeOf(comment) + comment.code} comment={comment} comments={comments} isStray />
    ))
}
