import { useAtomValue, useSetAtom } from 'jotai'
import { X } from 'lucide-react'
import { useState } from 'react'
import type { Scope } from '#core/changes/changes.ts'
import type { Opinion } from '#core/changes/opinion.ts'
import { hostOf } from '#core/hosts.ts'
import type { SessionView } from '#core/session/session.ts'
import { count } from '#core/text.ts'
import { useAction } from '../../state/actions.ts'
import { bridge } from '../../state/bridge.ts'
import { stateOfHostAtom } from '../../state/hosts.ts'
import { useAgent, useSession } from '../../state/sessions.ts'
import { showSessionAtom } from '../../state/workstreams.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { Dot, type Tone } from '../../ui/dot.tsx'
import { attempt } from '../../ui/toast.tsx'
import { type CheckTrust, useTrust } from '../start/trust.tsx'

const TONES: Record<Opinion['state'], Tone> = { working: 'working', done: 'ok', failed: 'bad', stopped: 'idle' }

interface DialogProps {
  session: SessionView
  scope: Scope
  checkTrust: CheckTrust
  onClose(): void
}

function ReviewerDialog({ session, scope, checkTrust, onClose }: DialogProps) {
  const { id, workspace, opinion } = session
  const { agents } = useAtomValue(stateOfHostAtom)(hostOf(id))
  const able = agents.filter(
    (each) => each.conversational && !each.terminal && !each.demo && each.availability.state !== 'missing',
  )
  const [chosen, setChosen] = useState(opinion?.agent)
  const reviewer = able.find((each) => each.id === chosen) ?? able.find((each) => each.id !== session.agent) ?? able[0]

  function ask(form: FormData): void {
    if (!reviewer) return
    const request = { session: id, scope, agent: reviewer.id, model: String(form.get('model') ?? '') || undefined }
    void checkTrust(workspace, [reviewer.id], () => attempt(bridge.askForReview(request)))
  }

  return (
    <Dialog title="Ask for a review" action="Ask" disabled={!reviewer} onSubmit={ask} onClose={onClose}>
      <p className="muted">
        {reviewer
          ? 'It reads these changes in plan mode, and can change nothing. Its findings appear at their lines.'
          : 'No agent with a plan mode was found. Settings → Agents says how to get one.'}
      </p>
      {reviewer && (
        <label className="stack">
          Reviewer
          <select className="input" value={reviewer.id} onChange={(event) => setChosen(event.target.value)}>
            {able.map((each) => (
              <option key={each.id} value={each.id}>
                {each.name}
              </option>
            ))}
          </select>
        </label>
      )}
      {reviewer && reviewer.models.length > 0 && (
        <label className="stack">
          Model
          <select key={reviewer.id} className="input" name="model">
            <option value="">Default model</option>
            {reviewer.models.map((each) => (
              <option key={each.id} value={each.id}>
                {each.name}
              </option>
            ))}
          </select>
        </label>
      )}
    </Dialog>
  )
}

export function AskForReview({ session: id, scope }: { session: string; scope: Scope }) {
  const session = useSession(id)
  const trust = useTrust()
  const [isOpen, setOpen] = useState(false)
  const canAsk = session !== undefined && session.opinion?.state !== 'working'

  function open(): void {
    void bridge.checkAgents({ again: false, host: hostOf(id) })
    setOpen(true)
  }

  useAction('askForReview', canAsk ? open : undefined)
  return (
    <>
      <Button className="ask-for-review" disabled={!canAsk} onClick={open}>
        Ask for a review
      </Button>
      {isOpen && session && (
        <ReviewerDialog session={session} scope={scope} checkTrust={trust.check} onClose={() => setOpen(false)} />
      )}
      {trust.dialog}
    </>
  )
}

function headlineOf({ state, found = 0 }: Opinion, name: string, activity: string | undefined): string {
  switch (state) {
    case 'working':
      return activity ? `${name} is reviewing, using ${activity}` : `${name} is reviewing…`
    case 'done':
      return found > 0 ? `${name} made ${count(found, 'finding')}` : `${name} found nothing to change`
    case 'failed':
      return `The review by ${name} failed`
    case 'stopped':
      return `The review by ${name} was cancelled`
  }
}

/** How the latest review stands. */
export function OpinionStatus({ session }: { session: string }) {
  const opinion = useSession(session)?.opinion
  const reviewer = useSession(opinion?.reviewer ?? '')
  const { name } = useAgent(opinion?.agent ?? '', session)
  const showSession = useSetAtom(showSessionAtom)
  if (!opinion) return null
  const end = () => attempt(bridge.endReview({ session }))
  return (
    <div className="opinion small">
      <div className="row">
        <Dot tone={TONES[opinion.state]} />
        <span className="grow ellipsis" role="status">
          {headlineOf(opinion, name, reviewer?.activity)}
        </span>
        {reviewer && (
          <Button look="quiet" onClick={() => showSession(reviewer.id)}>
            Open the review
          </Button>
        )}
        {opinion.state === 'working' ? (
          <Button look="quiet" onClick={end}>
            Cancel
          </Button>
        ) : (
          <Button look="icon" aria-label="Put this note away" onClick={end}>
            <X />
          </Button>
        )}
      </div>
      {opinion.message && (
        <p className={opinion.state === 'failed' ? 'error' : 'muted'} dir="auto">
          {opinion.message}
        </p>
      )}
    </div>
  )
}
