import './hosts.css'
import { useAtomValue } from 'jotai'
import { useEffect, useId, useState } from 'react'
import type { MoveProgress } from '#core/contract/moves.ts'
import { hostOf, LOCAL } from '#core/hosts.ts'
import { ok, type Result } from '#core/result.ts'
import type { SessionView } from '#core/session/session.ts'
import { bridge } from '../../state/bridge.ts'
import { onMoveProgress } from '../../state/events.ts'
import { hostsAtom, isUnreachable, useHost } from '../../state/hosts.ts'
import { showNewSession } from '../../state/sessions.ts'
import { Button } from '../../ui/button.tsx'
import { RefusableDialog } from '../../ui/dialog.tsx'
import { showError } from '../../ui/toast.tsx'
import { useLoaded } from '../../ui/use-loaded.ts'
import { moveDraft } from '../composer/draft.ts'
import { HostPicker } from './host-picker.tsx'
import { HostNotice } from './status.tsx'

const STEPS: Record<MoveProgress['step'], string> = {
  checking: 'Checking both hosts…',
  packing: 'Packing the files and the conversation…',
  sending: 'Sending…',
  unpacking: 'Making the worktree…',
}

function Progress({ progress: { session, step, bytes, bytesDone } }: { progress: MoveProgress }) {
  return (
    <div className="host-details move-line" role="status">
      <div className="grow">
        <p className="muted">{STEPS[step]}</p>
        <progress aria-label="Move" max={bytes || undefined} value={bytes ? bytesDone : undefined} />
      </div>
      <Button disabled={step === 'unpacking'} onClick={() => bridge.cancelMove({ session })}>
        Stop
      </Button>
    </div>
  )
}

export function MoveDialog({
  session: { id: session, status, mode },
  onClose,
}: {
  session: SessionView
  onClose(): void
}) {
  const from = hostOf(session)
  const hosts = useAtomValue(hostsAtom)
  const firstChoice = hosts.find((host) => !isUnreachable(host)) ?? hosts[0]
  const [to, setTo] = useState(from === undefined ? firstChoice?.name : undefined)
  const [typed, setTyped] = useState<string>()
  const [progress, setProgress] = useState<MoveProgress>()
  const list = useId()
  const target = useHost(to)
  const isDown = isUnreachable(target)
  const planned = useLoaded(async () => ({ to, reply: await bridge.planMove({ session, to }) }), `${to} ${isDown}`)
  const plan = planned?.to === to ? planned?.reply : undefined
  const found = plan?.ok ? plan.value : []
  const folder = typed ?? found[0] ?? ''
  const isAtWork = status === 'working' || status === 'waiting'

  useEffect(() => onMoveProgress((next) => next.session === session && setProgress(next)), [session])

  function chooseHost(host: string | undefined): void {
    setTo(host)
    setTyped(undefined)
  }

  async function move(form: FormData): Promise<Result<unknown>> {
    const prompt = form.get('prompt')?.toString()
    const consent = { runsSetup: form.has('setup'), obeysConfig: form.has('config') }
    const moved = await bridge.moveTask({ session, to, folder, prompt, ...consent })
    setProgress(undefined)
    if (!moved.ok) return moved
    await moveDraft(session, moved.value.session.id)
    await showNewSession(Promise.resolve(ok(moved.value.session)))
    if (moved.value.remark) showError(moved.value.remark)
    return moved
  }

  return (
    <RefusableDialog
      title="Move this task"
      action="Move"
      disabled={isDown || folder.trim() === ''}
      onSubmit={move}
      onClose={onClose}
    >
      <p className="muted">
        Its conversation, commits and uncommitted work go to a new worktree. Ignored files, such as .env, stay behind.
        {isAtWork && (to === undefined ? ' The turn is stopped.' : ' The turn is stopped here, and goes on there.')}
      </p>
      <div className="move-line">
        <span className="muted">To</span>
        <HostPicker host={to} except={from ?? LOCAL} onChange={chooseHost} />
      </div>
      <HostNotice host={target} />
      <label className="stack">
        <span className="muted">The same repository on {to ?? 'this machine'}</span>
        <input
          className="input mono"
          list={list}
          placeholder={plan ? '~/code/project' : 'Looking…'}
          spellCheck={false}
          value={folder}
          onChange={({ target }) => setTyped(target.value)}
        />
      </label>
      <datalist id={list}>
        {found.map((each) => (
          <option key={each} value={each} />
        ))}
      </datalist>
      {plan?.ok && found.length === 0 && (
        <p className="muted small">No project there has it. Type the path of a clone, or make one in New session.</p>
      )}
      {plan?.ok === false && !isDown && <p className="callout">{plan.error}</p>}
      {to !== undefined && (
        <label className="stack">
          <span className="muted">A message to go on with (optional)</span>
          <textarea className="input" name="prompt" rows={2} />
        </label>
      )}
      {from !== undefined && (
        <>
          <label className="dialog-option">
            <input type="checkbox" name="setup" /> Run the project’s set-up command on the files from {from}
          </label>
          <label className="dialog-option">
            <input type="checkbox" name="config" /> Obey the hooks and settings among those files
          </label>
          {mode !== 'plan' && mode !== 'ask' && <p className="muted small">It arrives in the mode “Ask first”.</p>}
        </>
      )}
      {progress && <Progress progress={progress} />}
    </RefusableDialog>
  )
}
