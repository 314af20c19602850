import './sandbox.css'
import { ShieldBan } from 'lucide-react'
import { use } from 'react'
import { describeGrant, type Grant, isSameGrant } from '#core/policy/rules.ts'
import { describeRefusal, type Refusal } from '#core/sandbox/refusal.ts'
import { bridge } from '../../state/bridge.ts'
import { useHostStateOf } from '../../state/hosts.ts'
import { useSession } from '../../state/sessions.ts'
import { ScopeContext } from '../../state/transcript-scope.ts'
import { Button } from '../../ui/button.tsx'
import { withTilde } from '../../ui/format.ts'
import { reveal } from '../../ui/reveal.tsx'
import { attempt } from '../../ui/toast.tsx'

function Allow({ grant }: { grant: Grant }) {
  const { rules, home } = useHostStateOf(use(ScopeContext).session)
  const folder = useSession(use(ScopeContext).session)?.project.folder
  if (folder === undefined) return null
  if (rules.some((rule) => rule.folder === folder && isSameGrant(rule.grant, grant))) {
    return (
      <span className="muted small">{grant.kind === 'path' ? 'Allowed from the next message on' : 'Allowed now'}</span>
    )
  }
  const shown = grant.kind === 'path' ? { ...grant, path: withTilde(home, grant.path) } : grant
  return (
    <Button onClick={() => attempt(bridge.addRule({ folder, grant }))}>
      Allow {reveal(describeGrant(shown))} in this project
    </Button>
  )
}

function RefusalLine({ refusal }: { refusal: Refusal }) {
  const { home } = useHostStateOf(use(ScopeContext).session)
  return (
    <div className="sandbox-refusal row wrap">
      <ShieldBan />
      <span className="grow">{reveal(describeRefusal({ ...refusal, target: withTilde(home, refusal.target) }))}</span>
      {refusal.grant ? <Allow grant={refusal.grant} /> : <span className="muted small">No rule can allow this</span>}
    </div>
  )
}

/** What the sandbox refused, each with the rule that would allow it. */
export function Refusals({ refusals = [] }: { refusals?: Refusal[] }) {
  return refusals.map((refusal, index) => <RefusalLine key={index} refusal={refusal} />)
}
