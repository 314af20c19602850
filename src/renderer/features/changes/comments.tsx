import { atom, useAtom } from 'jotai'
import { atomWithStorage } from 'jotai/utils'
import { X } from 'lucide-react'
import { type LineComment, placeOf } from '#core/changes/comments.ts'
import { Button } from '../../ui/button.tsx'

/** Unsent comments by session. They are stored as they are typed. */
const commentsAtom = atomWithStorage<Record<string, LineComment[]>>('review-comments', {}, undefined, {
  getOnInit: true,
})

export const forgetCommentsAtom = atom(null, (_, set, session: string) =>
  set(commentsAtom, ({ [session]: _gone, ...others }) => others),
)

/** A session's unsent review comments. Two comments are the same if they are on the same line of the same code. */
export interface Comments {
  list: LineComment[]
  find(comment: LineComment): LineComment | undefined
  add(comment: LineComment): void
  edit(comment: LineComment): void
  remove(...comments: LineComment[]): void
}

export function useComments(session: string): Comments {
  const [all, setAll] = useAtom(commentsAtom)
  const list = all[session] ?? []
  const change = (next: (list: LineComment[]) => LineComment[]) =>
    setAll(({ [session]: own = [], ...others }) => {
      const changed = next(own)
      return changed.length > 0 ? { ...others, [session]: changed } : others
    })
  const same = (a: LineComment, b: LineComment) => placeOf(a) === placeOf(b) && a.code === b.code
  return {
    list,
    find: (comment: LineComment) => list.find((other) => same(other, comment)),
    add: (comment: LineComment) =>
      change((own) => (own.some((other) => same(other, comment)) ? own : [...own, comment])),
    edit: (comment: LineComment) => change((own) => own.map((other) => (same(other, comment) ? comment : other))),
    remove: (...gone: LineComment[]) => change((own) => own.filter((other) => !gone.some((one) => same(other, one)))),
  }
}

export function CommentBox({ comment, comments }: { comment: LineComment; comments: Comments }) {
  const place = placeOf(comment)
  return (
    <div className="line-comment row">
      <textarea
        dir="auto"
        className="input grow"
        aria-label={`Comment on ${place}`}
        placeholder="What should change here?"
        // biome-ignore lint/a11y/noAutofocus: the user has just asked for this box
        autoFocus={comment.text === ''}
        value={comment.text}
        onChange={(event) => comments.edit({ ...comment, text: event.target.value })}
      />
      <Button look="icon" aria-label={`Remove the comment on ${place}`} onClick={() => comments.remove(comment)}>
        <X />
      </Button>
    </div>
  )
}
