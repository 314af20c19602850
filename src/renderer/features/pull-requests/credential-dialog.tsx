import './pull-requests.css'
import { useAtomValue } from 'jotai'
import { useRef } from 'react'
import type { CredentialPrompt } from '#core/forge/pull-request.ts'
import { bridge } from '../../state/bridge.ts'
import { credentialPromptsAtom } from '../../state/pull-requests.ts'
import { Dialog } from '../../ui/dialog.tsx'

/** How ssh asks whether to trust a key that it has not seen. */
const NEW_HOST_KEY = /Are you sure you want to continue connecting \(yes\/no.*$/

function titleOf({ host, isSignIn }: CredentialPrompt): string {
  if (host === undefined) return 'Git asks'
  return isSignIn ? `Sign in to ${host}` : `Git on ${host} asks`
}

function Question(prompt: CredentialPrompt) {
  const { id, text, isSecret, host, isSignIn } = prompt
  const typed = useRef<string>(null)
  const isAboutKey = isSignIn && NEW_HOST_KEY.test(text)
  const fate =
    host === undefined || isSignIn
      ? 'Signalbox passes your answer on'
      : `Your answer goes to ${host}. Signalbox passes it on`
  return (
    <Dialog
      title={isAboutKey ? `Is this ${host}?` : titleOf(prompt)}
      action={isAboutKey ? 'Trust this key' : 'Continue'}
      onSubmit={(form) => {
        typed.current = isAboutKey ? 'yes' : String(form.get('answer'))
      }}
      onClose={() => bridge.answerCredential({ prompt: id, text: typed.current })}
    >
      {isAboutKey ? (
        <>
          <p className="credential">{text.replace(NEW_HOST_KEY, '').trim()}</p>
          <p className="muted small">Compare the fingerprint with the one that the machine’s owner gave you.</p>
        </>
      ) : (
        <>
          <label className="credential stack">
            {text}
            <input className="input" name="answer" type={isSecret ? 'password' : 'text'} autoComplete="off" />
          </label>
          <p className="muted small">{fate}, and does not keep it.</p>
        </>
      )}
    </Dialog>
  )
}

/** The oldest open question of git or ssh. It stands over whichever dialog led to it. */
export function CredentialDialog() {
  const [prompt] = useAtomValue(credentialPromptsAtom)
  return prompt && <Question key={prompt.id} {...prompt} />
}
