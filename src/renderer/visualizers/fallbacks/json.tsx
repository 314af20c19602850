import { defineVisualizer } from '../define.ts'
import { Json } from '../parts/json.tsx'
import { LiveTail } from '../parts/outcome.tsx'

/** The last resort, which assumes nothing of a step's shape. */
export const json = defineVisualizer({
  id: 'json',
  matches: ({ action, observation }) => Boolean(action ?? observation),
  Body: ({ action, observation, progress }) => (
    <>
      {action && <Json label="Request" value={action.action} />}
      <LiveTail progress={progress} />
      {observation && <Json label="Result" value={observation.observation} />}
    </>
  ),
})
