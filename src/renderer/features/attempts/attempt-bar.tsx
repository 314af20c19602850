import './attempt-bar.css'
import { useAtomValue, useSetAtom } from 'jotai'
import { Columns3 } from 'lucide-react'
import { useState } from 'react'
import type { Attempt } from '#core/session/attempt.ts'
import { attemptsIn } from '#core/session/attempt-group.ts'
import type { SessionView } from '#core/session/session.ts'
import { count } from '#core/text.ts'
import { useAction } from '../../state/actions.ts'
import { screenAtom } from '../../state/app.ts'
import { openAttemptsAtom } from '../../state/attempts.ts'
import { bridge } from '../../state/bridge.ts'
import { sessionsAtom } from '../../state/sessions.ts'
import { useWorkOf } from '../../state/workstreams.ts'
import { Button } from '../../ui/button.tsx'
import { attempt as showingFailure } from '../../ui/toast.tsx'

/** Brings back the discarded attempts of a session's group, and shows them. */
export function UndoButton({ session, group }: { session: string; group: string }) {
  const setScreen = useSetAtom(screenAtom)
  const [isBusy, setBusy] = useState(false)

  async function undo(): Promise<void> {
    setBusy(true)
    const restored = await showingFailure(bridge.restoreAttempts({ session }))
    setBusy(false)
    if (restored.ok) setScreen({ name: 'attempts', group })
  }

  useAction('restoreAttempts', isBusy ? undefined : () => void undo())
  return (
    <Button disabled={isBusy} onClick={undo}>
      {isBusy ? 'Bringing back…' : 'Undo'}
    </Button>
  )
}

/** On an attempt's own screen: the way back to the comparison, or to undo the choice. */
export function AttemptBar({ session, attempt: { group, verdict } }: { session: SessionView; attempt: Attempt }) {
  const setScreen = useSetAtom(screenAtom)
  const open = useAtomValue(openAttemptsAtom).get(group) ?? []
  const members = attemptsIn(useAtomValue(sessionsAtom).values(), group)
  const work = useWorkOf(session)?.work
  const place = open.findIndex(({ id }) => id === session.id) + 1
  const compare = () => setScreen({ name: 'attempts', group })
  useAction('compareAttempts', place > 0 ? compare : undefined)

  const { length: discarded } = members.filter(({ attempt }) => attempt.verdict === 'discarded')
  const isUndoable = verdict === 'discarded' || (discarded > 0 && work !== undefined && work.state !== 'merged')
  if (place === 0 && !isUndoable) return null
  const outcome =
    verdict === 'discarded' ? 'This attempt was discarded.' : `${count(discarded, 'other attempt')} discarded.`
  return (
    <section className="attempt-bar row" aria-label={`Attempts of ${session.branch ?? session.title}`}>
      <Columns3 className="muted" />
      <span className="grow ellipsis muted">{place > 0 ? `Attempt ${place} of ${open.length}` : outcome}</span>
      {place > 0 ? <Button onClick={compare}>Compare</Button> : <UndoButton session={session.id} group={group} />}
    </section>
  )
}
