import { hostOf } from '#core/hosts.ts'
import type { Hit } from '#core/search/query.ts'
import { count } from '#core/text.ts'
import { useAgent, useSession } from '../../state/sessions.ts'
import { baseName, formatDate, relativeTo } from '../../ui/format.ts'
import { titleOf } from '../sessions/status.ts'
import { keyOfHit } from './atoms.ts'
import { KIND_NAMES } from './kinds.ts'
import { Snippet } from './snippet.tsx'

const when = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' })

interface Props {
  hits: Hit[]
  /** The key of the hit that was opened last. */
  opened: string | undefined
  onOpen(hit: Hit): void
}

const scrollTo = (row: HTMLElement | null) => void row?.scrollIntoView({ block: 'center' })

function SessionHits({ id, hits, opened, onOpen }: Props & { id: string }) {
  const session = useSession(id)
  const agent = useAgent(session?.agent ?? '', session?.id)
  if (!session) return null
  return (
    <li>
      <h2 className="hit-session row">
        <span className="ellipsis">{titleOf(session)}</span>
        <span className="ellipsis muted small">
          {[baseName(session.folder), hostOf(session.id), agent.name, session.archived && 'archived']
            .filter(Boolean)
            .join(' · ')}
        </span>
      </h2>
      <ol>
        {hits.map((hit) => {
          const isOpened = keyOfHit(hit) === opened
          const step = hit.kind === 'command' || hit.kind === 'path' ? undefined : hit.step
          return (
            <li key={hit.item} ref={isOpened ? scrollTo : undefined}>
              <button type="button" className="hit" aria-current={isOpened} onClick={() => onOpen(hit)}>
                <Snippet hit={hit} />
                <span className="row muted small">
                  {KIND_NAMES[hit.kind].one}
                  {hit.inside && ` in ${hit.inside}`}
                  <span className="grow ellipsis">{step && relativeTo(session.folder, step)}</span>
                  {hit.matches > 1 && <span>{count(hit.matches, 'match', 'matches')} ·</span>}
                  <span>{formatDate(when, hit.ts)}</span>
                </span>
              </button>
            </li>
          )
        })}
      </ol>
    </li>
  )
}

/** Hits under the titles of their sessions. */
export function HitList({ hits, ...rest }: Props) {
  return (
    <ol className="hits" aria-label="Results">
      {[...Map.groupBy(hits, ({ session }) => session)].map(([id, own]) => (
        <SessionHits key={id} id={id} hits={own} {...rest} />
      ))}
    </ol>
  )
}
