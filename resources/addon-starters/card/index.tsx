import { type AddonApi, CodeBlock, defineVisualizer, OutputPane } from 'signalbox/visualizers'
import './card.css'

// A card for shell commands. Save this file, and an open window redraws them.
const shellCard = defineVisualizer({
  id: 'shell',
  actionKinds: ['TerminalAction'],
  observationKinds: ['TerminalObservation'],
  // To leave some steps to the built-in card, add: matches: ({ action }) => action?.action.command.startsWith('npm')
  priority: 1,
  Body({ action, observation, progress, state }) {
    const output = observation?.observation.content.map((part) => (part.type === 'text' ? part.text : '')).join('')
    return (
      <div className="starter-card">
        <strong>Your own card</strong>
        {action && <CodeBlock code={action.action.command} language="shell" label="Command" />}
        {(output || progress) && <OutputPane output={output || progress || ''} live={state === 'running'} />}
      </div>
    )
  },
})

export default function register(api: AddonApi) {
  api.registerToolVisualizer(shellCard)
}
