import './worktrees.css'
import { useAtomValue, useSetAtom } from 'jotai'
import { nameFiles, OUTLOOKS, type Overlap } from '#core/worktrees/overlap.ts'
import { shownSessionAtom } from '../../state/app.ts'
import { useSession } from '../../state/sessions.ts'
import { overlapsAtom, showSessionAtom } from '../../state/workstreams.ts'
import { titleOf } from '../sessions/status.ts'

/** Eight agents that all touch a lockfile make 28 pairs. The worst come first, and the rest fold away. */
const SHOWN = 3
const WORST_FIRST: Overlap['verdict'][] = ['conflict', 'shared', 'unknown', 'clean']

function Name({ id }: { id: string }) {
  const session = useSession(id)
  const showSession = useSetAtom(showSessionAtom)
  return (
    <button type="button" onClick={() => showSession(id)}>
      {session ? titleOf(session) : 'Another session'}
    </button>
  )
}

function Warning({ overlap }: { overlap: Overlap }) {
  const here = useAtomValue(shownSessionAtom)
  const [one = '', other] = overlap.sessions.filter((id) => id !== here)
  return (
    <p className="overlap callout" data-verdict={overlap.verdict}>
      <Name id={one} />
      {other === undefined ? (
        ' is also changing '
      ) : (
        <>
          {' and '}
          <Name id={other} />
          {' both change '}
        </>
      )}
      <span title={overlap.files.join('\n')}>{nameFiles(overlap)}</span>. {OUTLOOKS[overlap.verdict]}
    </p>
  )
}

/** Where any of these sessions changes the same files as another. */
export function OverlapWarnings({ among }: { among: string[] }) {
  const warnings = useAtomValue(overlapsAtom)
    .filter(({ sessions }) => sessions.some((id) => among.includes(id)))
    .sort((a, b) => WORST_FIRST.indexOf(a.verdict) - WORST_FIRST.indexOf(b.verdict))
    .map((overlap) => <Warning key={overlap.sessions.join()} overlap={overlap} />)
  return (
    <div className={warnings.length > 0 ? 'overlaps stack' : 'visually-hidden'} aria-live="polite">
      {warnings.slice(0, SHOWN)}
      {warnings.length > SHOWN && (
        <details>
          <summary className="muted small">{warnings.length - SHOWN} more</summary>
          <div className="stack">{warnings.slice(SHOWN)}</div>
        </details>
      )}
    </div>
  )
}
