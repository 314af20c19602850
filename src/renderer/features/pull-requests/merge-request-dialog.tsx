import { useAtom } from 'jotai'
import { atomWithStorage } from 'jotai/utils'
import type { MergeMethod, PullRequest } from '#core/forge/pull-request.ts'
import { bridge } from '../../state/bridge.ts'
import { RefusableDialog } from '../../ui/dialog.tsx'
import { Facts } from './facts.tsx'

const NAMES: Record<MergeMethod, string> = {
  merge: 'Create a merge commit',
  squash: 'Squash and merge',
  rebase: 'Rebase and merge',
}

/** By repository. */
const methodsAtom = atomWithStorage<Record<string, MergeMethod>>('merge-methods', {}, undefined, { getOnInit: true })

interface Props {
  session: string
  /** As it was when the dialog opened. The forge refuses the merge if its head has moved since. */
  request: PullRequest
  hasNewerWork: boolean
  onClose(): void
}

export function MergeRequestDialog({ session, request, hasNewerWork, onClose }: Props) {
  const { number, title, base, head, methods, repository } = request
  const [usual, setUsual] = useAtom(methodsAtom)
  const method = methods.find((each) => each === usual[repository]) ?? methods[0] ?? 'merge'
  return (
    <RefusableDialog
      title={`Merge #${number} into ${base}?`}
      action={NAMES[method]}
      onSubmit={() => bridge.mergePullRequest({ session, method, head })}
      onClose={onClose}
    >
      <p dir="auto">{title}</p>
      <p className="small">
        <Facts request={request} />
      </p>
      {hasNewerWork && <p className="callout">This branch has work that is not pushed. The merge leaves it out.</p>}
      {methods.length > 1 &&
        methods.map((each) => (
          <label key={each} className="dialog-option">
            <input
              type="radio"
              name="method"
              checked={each === method}
              onChange={() => setUsual({ ...usual, [repository]: each })}
            />
            {NAMES[each]}
          </label>
        ))}
    </RefusableDialog>
  )
}
