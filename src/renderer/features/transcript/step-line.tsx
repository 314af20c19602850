import type { LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'

interface Props {
  icon: LucideIcon
  verb: string
  subject?: string
  /** The user's answer, or the reason for a denial. */
  reply?: string
  /** What stands at the right: the outcome and its dot. */
  children?: ReactNode
  quiet?: boolean
  open: boolean
  onToggle(open: boolean): void
}

/** The one quiet line that a step, a thought or a folded run takes until it is opened. */
export function StepLine({ icon: Icon, verb, subject, reply, children, quiet, open, onToggle }: Props) {
  return (
    <button type="button" className="step-line row" aria-expanded={open} onClick={() => onToggle(!open)}>
      <Icon />
      <span className={quiet ? 'ellipsis muted' : 'step-verb'}>{verb}</span>{' '}
      {subject && <span className="ellipsis mono muted">{subject}</span>}{' '}
      {reply && (
        <span className="step-reply ellipsis" title={reply}>
          → {reply}
        </span>
      )}{' '}
      <span className="step-outcome row muted small">{children}</span>
    </button>
  )
}
