import { defineVisualizer } from '../define.ts'
import { LiveTail, Outcome } from '../parts/outcome.tsx'
import { Prose } from '../parts/prose.tsx'

export const task = defineVisualizer({
  id: 'task',
  actionKinds: ['TaskAction'],
  observationKinds: ['TaskObservation'],
  Body({ action, observation, progress, children }) {
    const result = observation?.observation
    const subagent = action?.action.subagent_type ?? result?.subagent
    return (
      <>
        {action && <p className="muted small">{subagent ? `Prompt for ${subagent}` : 'Prompt'}</p>}
        <Prose className="boxed" label="Prompt" text={action?.action.prompt ?? ''} />
        {children}
        <LiveTail progress={progress} />
        {result && result.content.length > 0 && <p className="muted small">{result.is_error ? 'Error' : 'Result'}</p>}
        <Outcome result={result} prose />
      </>
    )
  },
})
