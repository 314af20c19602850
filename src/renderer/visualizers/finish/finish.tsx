import { defineVisualizer } from '../define.ts'
import { Failure, Outcome } from '../parts/outcome.tsx'
import { Prose } from '../parts/prose.tsx'

export const finish = defineVisualizer({
  id: 'finish',
  actionKinds: ['FinishAction'],
  observationKinds: ['FinishObservation'],
  Body({ action, observation }) {
    if (!action) return <Outcome result={observation?.observation} prose />
    return (
      <>
        <Prose label="Final message" text={action.action.message} />
        <Failure result={observation?.observation} />
      </>
    )
  },
})
