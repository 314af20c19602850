import {
  Bot,
  Brain,
  CircleHelp,
  FilePen,
  FileText,
  Globe,
  ListChecks,
  type LucideIcon,
  Plug,
  Search,
  Sparkles,
  Terminal,
} from 'lucide-react'
import { type ReactNode, use } from 'react'
import { describeStep, outcomeOf, replyTo, type StepFamily, verbOf } from '#core/transcript/describe.ts'
import type { StepItem, StepState } from '#core/transcript/item.ts'
import { ScopeContext, useDisclosure } from '../../state/transcript-scope.ts'
import { Button } from '../../ui/button.tsx'
import { Dot, type Tone } from '../../ui/dot.tsx'
import { formatDuration, formatSize, relativeTo } from '../../ui/format.ts'
import { LineCounts } from '../../ui/line-counts.tsx'
import { Refusals } from '../sandbox/refusals.tsx'
import { StepBody } from './step-body.tsx'
import { StepLine } from './step-line.tsx'
import { useWholeItem } from './use-items.ts'

/** A card that opens by itself loads no more than this unasked. */
const UNASKED_CHARS = 500_000

const ICONS: Record<StepFamily, LucideIcon> = {
  command: Terminal,
  read: FileText,
  edit: FilePen,
  search: Search,
  web: Globe,
  agent: Bot,
  skill: Sparkles,
  plan: ListChecks,
  thought: Brain,
  question: CircleHelp,
  tool: Plug,
}

const TONES: Record<StepState | 'waiting', Tone> = {
  waiting: 'waiting',
  running: 'working',
  done: 'ok',
  failed: 'bad',
  denied: 'bad',
  interrupted: 'idle',
}

function opensByItself({ state, decision, progress, action }: StepItem, family: StepFamily): boolean {
  // It holds the agent's final answer.
  if (action?.kind === 'FinishAction') return true
  if (state === 'running') return family === 'agent' || progress !== undefined
  if (state === 'denied') return decision?.by !== 'user'
  return state === 'failed' || (state === 'done' && family === 'edit')
}

function Card({
  step,
  asked,
  onAsk,
  children,
}: {
  step: StepItem
  asked: boolean
  onAsk(): void
  children: ReactNode
}) {
  const wanted = asked || (step.fullSize ?? 0) <= UNASKED_CHARS
  const whole = useWholeItem(use(ScopeContext).session, step, wanted)
  if (!wanted) return <Button onClick={onAsk}>Show all ({formatSize(step.fullSize ?? 0)})</Button>
  if (!whole) return <p className="muted">Loading…</p>
  if (!whole.ok) return <p className="error">{whole.error}</p>
  return whole.value.kind === 'step' && <StepBody step={whole.value}>{children}</StepBody>
}

/** The frame of a tool step: its title, state and collapse. `children` is what happened inside it. */
export function Step({ step, children }: { step: StepItem; children: ReactNode }) {
  const { folder, waiting } = use(ScopeContext)
  const [choice, choose] = useDisclosure(step.id)
  const { family, verb, subject, isPath } = describeStep(step)
  const state = step.state === 'running' && waiting.has(step.toolCallId) ? 'waiting' : step.state
  const open = choice ?? (state !== 'waiting' && opensByItself(step, family))
  const ran = (state === 'done' || state === 'failed') && !step.lines && step.durationMs !== undefined
  const outcome = [outcomeOf(step), ran && formatDuration(step.durationMs ?? 0)].filter(Boolean).join(' · ')

  return (
    <div className="step" data-state={state}>
      <StepLine
        icon={ICONS[family]}
        verb={verbOf(step, verb, state === 'waiting')}
        subject={isPath ? relativeTo(folder, subject) : subject}
        reply={open ? undefined : replyTo(step)}
        open={open}
        onToggle={choose}
      >
        {outcome}
        {step.lines && !outcome && <LineCounts {...step.lines} />}
        <Dot tone={TONES[state]} label={state} />
      </StepLine>
      {open && (
        <div className="step-card">
          <Card step={step} asked={choice === true} onAsk={() => choose(true)}>
            {children}
          </Card>
        </div>
      )}
      <Refusals refusals={step.refusals} />
    </div>
  )
}
