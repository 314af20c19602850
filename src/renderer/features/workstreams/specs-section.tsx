import { useRef, useState } from 'react'
import type { AgentInfo } from '#core/agent.ts'
import { count } from '#core/text.ts'
import type { PlanStep } from '#core/workstreams/plan.ts'
import type { SpecProblem } from '#core/workstreams/spec.ts'
import type { Inspection } from '#core/workstreams/view.ts'
import { bridge } from '../../state/bridge.ts'
import { usePlan } from '../../state/specs.ts'
import { Button } from '../../ui/button.tsx'
import { attempt } from '../../ui/toast.tsx'
import type { CheckTrust } from '../start/trust.tsx'
import { CallStatus } from './call-status.tsx'
import { ProposalEditor } from './proposal-editor.tsx'
import { SpecRow } from './spec-row.tsx'

function Findings({ label, tone, findings }: { label: string; tone: string; findings: SpecProblem[] }) {
  if (findings.length === 0) return null
  return (
    <ul className={`findings callout ${tone}`} aria-label={label}>
      {findings.map(({ file, message }) => (
        <li key={file + message}>
          <code>{file}</code> {message}
        </li>
      ))}
    </ul>
  )
}

interface Props {
  inspection: Inspection
  agent: AgentInfo
  merged: Set<string>
  checkTrust: CheckTrust
  onReread(): void
}

/** The specs, what is wrong with them, and what the planning and review agents say. */
export function SpecsSection({ inspection, agent, merged, checkTrust, onReread }: Props) {
  const { repository: folder, specsFolder, specs, problems, warnings } = inspection
  const plan = usePlan(inspection)
  const heading = useRef<HTMLHeadingElement>(null)
  const [outcome, setOutcome] = useState<string>()
  const proposal = plan?.proposal

  function ask(step: PlanStep): void {
    heading.current?.focus()
    setOutcome(undefined)
    void checkTrust(folder, [agent.id], () =>
      attempt(bridge.planSpecs({ folder, specs: specsFolder, agent: agent.id, steps: [step] })),
    )
  }

  function stop(): void {
    heading.current?.focus()
    void attempt(bridge.stopPlanning({ specsFolder }))
  }

  function settle(words: string): void {
    heading.current?.focus()
    setOutcome(words)
    onReread()
  }

  return (
    <section className="stack" aria-label="Specs">
      <div className="row wrap">
        <h2 ref={heading} className="grow" tabIndex={-1}>
          {count(specs.length, 'spec')}
        </h2>
        <Button look="quiet" onClick={onReread}>
          Read again
        </Button>
        {plan?.running ? (
          <Button onClick={stop}>Stop asking</Button>
        ) : (
          <>
            <Button title={`${agent.name} proposes an order and dependencies`} onClick={() => ask('propose')}>
              Propose a plan
            </Button>
            <Button title={`${agent.name} says what each spec leaves open`} onClick={() => ask('review')}>
              Find open points
            </Button>
          </>
        )}
      </div>
      <div className="spec-notes stack" aria-live="polite">
        <Findings label="Problems" tone="bad" findings={problems} />
        <Findings label="Warnings" tone="" findings={warnings} />
        {outcome && <p className="muted">{outcome}</p>}
        {proposal && <CallStatus call={proposal} doing="Planning…" />}
      </div>
      {proposal?.state === 'answered' && (
        <ProposalEditor key={proposal.session} inspection={inspection} proposal={proposal} onSettled={settle} />
      )}
      <ol className="specs">
        {specs.map((spec) => (
          <SpecRow
            key={spec.id}
            spec={spec}
            needs={specs.filter(({ id }) => spec.dependsOn.includes(id))}
            merged={merged.has(spec.id)}
            review={plan?.reviews.find(({ id }) => id === spec.id)}
          />
        ))}
      </ol>
    </section>
  )
}
