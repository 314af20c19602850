import { defineVisualizer } from '../define.ts'
import { Arguments } from '../parts/arguments.tsx'
import { LiveTail, Outcome } from '../parts/outcome.tsx'

export const mcp = defineVisualizer({
  id: 'mcp',
  actionKinds: ['MCPToolAction'],
  observationKinds: ['MCPToolObservation'],
  Body: ({ action, observation, progress }) => (
    <>
      <Arguments data={action?.action.data} />
      <LiveTail progress={progress} />
      <Outcome result={observation?.observation} />
      {observation?.observation.content.length === 0 && <p className="muted small">It gave nothing back.</p>}
    </>
  ),
})
