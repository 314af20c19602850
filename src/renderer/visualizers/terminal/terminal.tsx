import { defineVisualizer } from '../define.ts'
import { Images } from '../parts/images.tsx'
import { imagesOf, useText } from '../parts/outcome.tsx'
import { CodeBlock } from '../primitives/code-block.tsx'
import { OutputPane } from '../primitives/output-pane.tsx'

/** A command up to this long fits the title line even in a small window. */
const TITLE_CHARS = 48

export const terminal = defineVisualizer({
  id: 'terminal',
  actionKinds: ['TerminalAction', 'ExecuteBashAction'],
  observationKinds: ['TerminalObservation', 'ExecuteBashObservation'],
  Body({ action, observation, progress, state }) {
    const result = observation?.observation
    const command = action?.action.command ?? result?.command ?? ''
    const output = useText(result) || progress || ''
    const images = imagesOf(result?.content)
    const titleHasIt = action && command.length <= TITLE_CHARS && !command.includes('\n')
    const limit = action?.action.timeout
    const timedOut = result?.timeout || result?.exit_code === -1
    return (
      <>
        {command && !(titleHasIt && (result || output)) && (
          <CodeBlock code={command} language="shell" label="Command" />
        )}
        {output && <OutputPane output={output} live={state === 'running'} />}
        <Images urls={images} />
        {result && !output && images.length === 0 && <p className="muted small">No output.</p>}
        {timedOut && <p className="error small">{limit ? `Timed out after ${limit} s.` : 'Timed out.'}</p>}
      </>
    )
  },
})
