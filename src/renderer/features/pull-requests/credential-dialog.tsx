import './pull-requests.css'
import { useAtomValue } from 'jotai'
import { useRef } from 'react'
import type { CredentialPrompt } from '#core/forge/pull-request.ts'
import { bridge } from '../../state/bridge.ts'
import { credentialPromptsAtom } from '../../state/pull-requests.ts'
import { Dialog } from '../../ui/dialog.tsx'

function Question({ id, text, isSecret }: CredentialPrompt) {
  const typed = useRef<string>(null)
  return (
    <Dialog
      title="Git asks"
      action="Continue"
      onSubmit={(form) => {
        typed.current = String(form.get('answer'))
      }}
      onClose={() => bridge.answerCredential({ prompt: id, text: typed.current })}
    >
      <label className="credential stack">
        {text}
        <input className="input" name="answer" type={isSecret ? 'password' : 'text'} autoComplete="off" />
      </label>
      <p className="muted small">Signalbox passes your answer on, and does not keep it.</p>
    </Dialog>
  )
}

/** The oldest open question of git or ssh. It stands over whichever dialog led to it. */
export function CredentialDialog() {
  const [prompt] = useAtomValue(credentialPromptsAtom)
  return prompt && <Question key={prompt.id} {...prompt} />
}
