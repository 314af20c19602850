import { useAtomValue } from 'jotai'
import { summariseItem } from '#core/inbox/items.ts'
import { Dot } from '../../ui/dot.tsx'
import { inboxAtom } from '../inbox/atoms.ts'
import { openItem, TONES } from '../inbox/open-item.ts'
import { titleOf } from '../sessions/status.ts'

/** The inbox has the rest. */
const SHOWN = 6

/** The start of the inbox, so that the user sees what waits before beginning more. */
export function WaitingList() {
  const items = useAtomValue(inboxAtom).slice(0, SHOWN)
  if (items.length === 0) return null
  return (
    <section className="start-waiting" aria-label="Waiting for you">
      <h2 className="muted">Waiting for you</h2>
      {items.map((item) => (
        <button key={item.key} type="button" className="row" onClick={() => openItem(item)}>
          <Dot tone={TONES[item.kind]} />
          <span className="grow ellipsis">{titleOf(item.session)}</span>
          <span className="ellipsis muted small">
            {item.session.project.name} · {summariseItem(item)}
          </span>
        </button>
      ))}
    </section>
  )
}
