import { defineVisualizer } from '../define.ts'
import { Outcome } from '../parts/outcome.tsx'
import { Prose } from '../parts/prose.tsx'

export const plan = defineVisualizer({
  id: 'plan',
  actionKinds: ['PlanAction'],
  Body: ({ action, observation }) => (
    <>
      {action?.action.plan ? (
        <Prose className="boxed" label="Proposed plan" text={action.action.plan} />
      ) : (
        <p className="muted small">The call does not hold the plan’s text.</p>
      )}
      <Outcome result={observation?.observation} prose />
    </>
  ),
})
