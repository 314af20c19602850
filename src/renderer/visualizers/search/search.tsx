import { use, useMemo } from 'react'
import { count } from '#core/text.ts'
import { ScopeContext } from '../../state/transcript-scope.ts'
import { relativeTo } from '../../ui/format.ts'
import { defineVisualizer } from '../define.ts'
import type { ObservationOf } from '../events.ts'
import { Outcome, useText } from '../parts/outcome.tsx'
import { KeyValueGrid } from '../primitives/key-value-grid.tsx'
import { OutputPane } from '../primitives/output-pane.tsx'
import { groupHits } from './hits.ts'
import { Results } from './results.tsx'

/** A pattern up to this long fits the title line even in a small window. */
const TITLE_CHARS = 48
const NOTHING_FOUND = /^(?:No (?:files|matches) found|\s*$)/

function Found({ result }: { result: ObservationOf<'GrepObservation' | 'GlobObservation'> }) {
  const text = useText(result)
  const isGrep = result.kind === 'GrepObservation'
  const paths = isGrep ? result.matches : result.files
  const { files, rest } = useMemo(() => groupHits(paths, isGrep ? text : ''), [paths, isGrep, text])
  if (files.length === 0) {
    return NOTHING_FOUND.test(text) ? <p className="muted small">Nothing found.</p> : <Outcome result={result} />
  }
  const matches = files.reduce((sum, file) => sum + (file.matches ?? 0), 0)
  const summary = `${matches > 0 ? `${count(matches, 'match', 'matches')} in ` : ''}${count(files.length, 'file')}`
  const hasLines = matches > 0 || files.some(({ hits }) => hits.length > 0)
  return (
    <>
      <Results files={files} summary={summary} text={hasLines ? text : paths.join('\n')} />
      {rest && <OutputPane label="Rest of the result" output={rest} />}
    </>
  )
}

export const search = defineVisualizer({
  id: 'search',
  actionKinds: ['GrepAction', 'GlobAction'],
  observationKinds: ['GrepObservation', 'GlobObservation'],
  Body({ action, observation }) {
    const { folder } = use(ScopeContext)
    const asked = action?.action
    const result = observation?.observation
    const pattern = asked?.pattern ?? result?.pattern
    const place = asked?.path ?? result?.search_path
    const include =
      (asked?.kind === 'GrepAction' && asked.include) || (result?.kind === 'GrepObservation' && result.include_pattern)
    const titleHasIt = asked && result && asked.pattern.length <= TITLE_CHARS
    return (
      <>
        <KeyValueGrid
          rows={[
            { label: 'Pattern', value: !titleHasIt && pattern },
            { label: 'In', value: place && place !== folder ? relativeTo(folder, place) : undefined },
            { label: 'Files', value: include || undefined },
          ]}
        />
        {result && (result.is_error ? <Outcome result={result} /> : <Found result={result} />)}
        {result?.truncated && <p className="muted small">There are more: the agent was given only these.</p>}
      </>
    )
  },
})
