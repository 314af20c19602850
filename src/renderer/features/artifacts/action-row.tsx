import { getDefaultStore } from 'jotai'
import { FilePen, type LucideIcon, Play, Terminal, TriangleAlert } from 'lucide-react'
import { memo, use } from 'react'
import type { CommandView } from '#core/contract/artifacts.ts'
import { textOf } from '#core/transcript/content.ts'
import { describeStep, type StepFamily } from '#core/transcript/describe.ts'
import type { StepItem } from '#core/transcript/item.ts'
import { sessionsAtom } from '../../state/sessions.ts'
import { ScopeContext, useDisclosure } from '../../state/transcript-scope.ts'
import { useCommand, workbenchWanted } from '../../state/workbench.ts'
import { Dot } from '../../ui/dot.tsx'
import { LineCounts } from '../../ui/line-counts.tsx'
import { NotRun } from '../../visualizers/not-run.tsx'
import { OutputPane } from '../../visualizers/primitives/output-pane.tsx'
import { StepBody } from '../transcript/step-body.tsx'
import { StepLine } from '../transcript/step-line.tsx'
import { useWholeItem } from '../transcript/use-items.ts'
import { showCommand } from '../workbench/use-following.ts'
import { statusOf } from './action-status.ts'
import { crashReport, failureReport } from './report.ts'
import { SendBack } from './send-back.tsx'
import { RestartServer } from './server-notice.tsx'

const UNKNOWN = 'Signalbox ended after it had begun this, so it may or may not have happened. It will not run again.'

function titleOf(family: StepFamily, isServer: boolean): [icon: LucideIcon, verb: string] {
  if (family === 'edit') return [FilePen, 'Write']
  if (family === 'command') return isServer ? [Play, 'Start'] : [Terminal, 'Run']
  return [TriangleAlert, 'Invalid action']
}

function Account({ step }: { step: StepItem }) {
  const { observation, state, artifact, action } = step
  if (state === 'denied') return <NotRun step={step} />
  if (state === 'interrupted' && artifact?.stage === 'started') return <p className="callout">{UNKNOWN}</p>
  if (observation?.kind === 'AgentErrorObservation') return <p className="callout bad">{textOf(observation.content)}</p>
  if (artifact?.stage === 'skipped' || (action?.kind !== 'TerminalAction' && state !== 'done')) {
    return <p className="muted small">This was not carried out.</p>
  }
  return <StepBody step={step}>{null}</StepBody>
}

function Details({ step, command }: { step: StepItem; command: CommandView | undefined }) {
  const { session } = use(ScopeContext)
  const loaded = useWholeItem(session, step, true)
  if (!loaded) return <p className="muted">Loading…</p>
  if (!loaded.ok) return <p className="error">{loaded.error}</p>
  const whole = loaded.value.kind === 'step' ? loaded.value : step
  const crash = command?.crash
  const failed = step.state === 'failed' || step.state === 'denied'
  const report = crash ? () => crashReport(command.command, crash) : failed && (() => failureReport(whole))
  return (
    <>
      {crash ? <OutputPane output={crash.output} /> : <Account step={whole} />}
      <div className="row artifact-remedies">
        {command?.isServer && <RestartServer session={session} server={command} />}
        {report && <SendBack session={session} about={crash ? `${command.id} ${crash.at}` : step.id} report={report} />}
      </div>
    </>
  )
}

/** One action. While it is under way a click shows it in the workbench or the dock, and afterwards how it went. */
export const ActionRow = memo(function ActionRow({ step }: { step: StepItem }) {
  const { session, waiting } = use(ScopeContext)
  const [choice, choose] = useDisclosure(step.id)
  const command = useCommand(step.toolCallId)
  const { family, subject } = describeStep(step)
  const { label, tone } = statusOf(step, waiting.has(step.toolCallId), command)
  const isLive = step.state === 'running' || command?.running === true
  const needsLook = (tone === 'bad' && step.decision?.verdict !== 'deny') || tone === 'waiting'
  const isRefused = step.state === 'denied' && step.decision?.by !== 'user'
  const open = !isLive && (choice ?? (needsLook || isRefused))
  const [icon, verb] = titleOf(family, step.artifact?.stage === 'serving')

  function showLive(): void {
    const view = getDefaultStore().get(sessionsAtom).get(session)
    if (view && command) showCommand(view, command.id)
    else workbenchWanted.emit(step.toolCallId)
  }

  return (
    <li className="step" data-item={step.id}>
      <StepLine
        icon={icon}
        verb={verb}
        subject={family === 'tool' ? undefined : subject}
        open={open}
        onToggle={isLive ? showLive : choose}
      >
        {step.state === 'done' && step.lines && <LineCounts {...step.lines} />} {label}
        <Dot tone={tone} />
      </StepLine>
      {open && (
        <div className="step-card stack">
          <Details step={step} command={command} />
        </div>
      )}
    </li>
  )
})
