import { defineVisualizer } from '../define.ts'
import { Link } from '../parts/link.tsx'
import { Outcome } from '../parts/outcome.tsx'
import { KeyValueGrid } from '../primitives/key-value-grid.tsx'

export const web = defineVisualizer({
  id: 'web',
  actionKinds: ['WebFetchAction', 'WebSearchAction'],
  observationKinds: ['WebFetchObservation', 'WebSearchObservation'],
  Body({ action, observation }) {
    const asked = action?.action
    const rows =
      asked?.kind === 'WebFetchAction'
        ? [
            { label: 'Page', value: <Link url={asked.url}>{asked.url}</Link> },
            { label: 'Asked', value: asked.prompt },
          ]
        : [{ label: 'Query', value: asked?.query }]
    return (
      <>
        <KeyValueGrid rows={rows} />
        <Outcome result={observation?.observation} prose />
      </>
    )
  },
})
