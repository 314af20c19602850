import { getDefaultStore } from 'jotai'
import type { News } from '#core/forge/pull-request.ts'
import { feedbackPrompt } from '#core/forge/texts.ts'
import { fail, ok, type Result } from '#core/result.ts'
import type { SessionView } from '#core/session/session.ts'
import { bridge } from '../../state/bridge.ts'
import { showSessionAtom } from '../../state/workstreams.ts'
import { attempt } from '../../ui/toast.tsx'
import { draftOf } from '../composer/draft.ts'

/** After whatever is typed there. Only the user sends it. */
export async function putInComposer(session: string, text: string): Promise<void> {
  const draft = draftOf(session)
  await draft.load()
  if (!draft.get().includes(text)) draft.set([draft.get().trimEnd(), text].filter(Boolean).join('\n\n'))
  getDefaultStore().set(showSessionAtom, session)
}

async function describeFeedback({ id, pullRequest }: SessionView): Promise<Result<string>> {
  const feedback = await bridge.readFeedback({ session: id })
  if (!feedback.ok) return feedback
  const prompt = pullRequest && feedbackPrompt(pullRequest.number, feedback.value)
  return prompt ? ok(prompt) : fail('No reviewer has written anything that is still open.')
}

/** Puts the failing parts of the logs, or what reviewers wrote, in the composer. */
export async function takeUp(session: SessionView, kind: News['kind']): Promise<void> {
  const reading = kind === 'checks' ? bridge.describeFailedChecks({ session: session.id }) : describeFeedback(session)
  const text = await attempt(reading)
  if (!text.ok) return
  await putInComposer(session.id, text.value)
  await bridge.dismissNews({ session: session.id, kind })
}
