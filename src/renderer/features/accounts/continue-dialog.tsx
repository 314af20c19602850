import './accounts.css'
import { useEffect, useState } from 'react'
import { DEFAULT_ACCOUNT } from '#core/accounts/account.ts'
import { hostOf } from '#core/hosts.ts'
import type { SessionView } from '#core/session/session.ts'
import { showOverlay } from '../../state/app.ts'
import { bridge } from '../../state/bridge.ts'
import { RefusableDialog } from '../../ui/dialog.tsx'
import { useLoaded } from '../../ui/use-loaded.ts'
import { useWorkers, type Worker, workerId } from './workers.ts'

/** Which of the others is chosen at first. */
type Preference = (worker: Worker) => boolean

interface Props {
  session: SessionView
  prefers: Preference
  onClose(): void
}

function ContinueDialog({ session, prefers, onClose }: Props) {
  const { id, status } = session
  const others = useWorkers(session).filter((worker) => worker.id !== workerId(session))
  const [chosenId, setChosenId] = useState<string>()
  const [edited, setEdited] = useState<{ brief: string; draft: string }>()
  const [prompt, setPrompt] = useState('')
  useEffect(() => void bridge.checkAgents({ again: false, host: hostOf(id) }), [id])

  const preferred = others.filter(prefers)
  const first = preferred.find(({ isAtLimit }) => !isAtLimit) ?? preferred[0] ?? others[0]
  const chosen = others.find((worker) => worker.id === chosenId) ?? first
  const newAgent = chosen?.agent === session.agent ? undefined : chosen?.agent
  const draft = useLoaded(
    async () => (newAgent === undefined ? undefined : bridge.draftBrief({ session: id, agent: newAgent })),
    newAgent ?? '',
  )
  const drafted = draft?.ok ? draft.value : ''
  const isAtWork = status === 'working' || status === 'waiting'

  // A brief that was not edited is written again, since the agent may have worked on meanwhile.
  const goOn = () =>
    bridge.continueWith({
      session: id,
      agent: chosen?.agent,
      account: chosen?.account ?? DEFAULT_ACCOUNT,
      ...edited,
      prompt,
    })

  return (
    <RefusableDialog
      title="Go on with another agent or account"
      action="Go on"
      disabled={!chosen}
      onSubmit={goOn}
      onClose={onClose}
    >
      {!chosen && <p className="muted">There is no other. Install an agent, or add an account in Settings.</p>}
      {chosen && (
        <label className="continue-field">
          Who goes on
          <select className="input" value={chosen.id} onChange={({ target }) => setChosenId(target.value)}>
            {others.map(({ id, name, description }) => (
              <option key={id} value={id}>
                {description ? `${name} (${description})` : name}
              </option>
            ))}
          </select>
        </label>
      )}
      {chosen && newAgent === undefined && <p className="muted">It remembers the whole conversation.</p>}
      {newAgent !== undefined && (
        <label className="continue-field">
          Its brief, which is all that it will know. You can edit it.
          <textarea
            className="input mono brief"
            spellCheck={false}
            placeholder={draft?.ok === false ? draft.error : 'Reading the transcript…'}
            readOnly={!draft}
            value={edited?.brief ?? drafted}
            onChange={({ target }) => setEdited({ brief: target.value, draft: edited?.draft ?? drafted })}
          />
        </label>
      )}
      {chosen && (
        <label className="continue-field">
          What to do next
          <textarea
            className="input"
            rows={2}
            placeholder="If you leave this empty, it finishes what is unfinished."
            value={prompt}
            onChange={({ target }) => setPrompt(target.value)}
          />
        </label>
      )}
      {isAtWork && <p className="muted">The turn that is under way is interrupted.</p>}
    </RefusableDialog>
  )
}

export function offerToContinue(session: SessionView, prefers: Preference = () => true): void {
  showOverlay((close) => <ContinueDialog session={session} prefers={prefers} onClose={close} />)
}
