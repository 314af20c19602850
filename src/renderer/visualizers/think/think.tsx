import { defineVisualizer } from '../define.ts'
import { Failure, Outcome } from '../parts/outcome.tsx'
import { Prose } from '../parts/prose.tsx'

export const think = defineVisualizer({
  id: 'think',
  actionKinds: ['ThinkAction'],
  observationKinds: ['ThinkObservation'],
  Body({ action, observation }) {
    if (!action) return <Outcome result={observation?.observation} prose />
    return (
      <>
        <Prose className="muted" label="Thought" text={action.action.thought} />
        <Failure result={observation?.observation} />
      </>
    )
  },
})
