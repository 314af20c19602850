import './search.css'
import type { Hit, Kind } from '#core/search/query.ts'
import { tail } from '#core/text.ts'

const PROSE: Kind[] = ['prompt', 'reply', 'thought', 'notice']

/** A hit's line. `lead` bounds what comes before the match, so that a narrow row still shows it. */
export function Snippet({ hit: { kind, before, match, after }, lead }: { hit: Hit; lead?: number }) {
  return (
    <span className={PROSE.includes(kind) ? 'snippet' : 'snippet mono'}>
      {lead !== undefined && before.length > lead ? `…${tail(before, lead)}` : before}
      <mark>{match}</mark>
      {after}
    </span>
  )
}
