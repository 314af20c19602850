import { useEffect, useState } from 'react'
import { elementReport, errorsReport } from '#core/session/preview-reports.ts'
import type { SessionView } from '#core/session/session.ts'
import { useAction } from '../../state/actions.ts'
import { bridge } from '../../state/bridge.ts'
import { useAgent } from '../../state/sessions.ts'
import { attempt, showError } from '../../ui/toast.tsx'
import { sendToModel } from '../artifacts/send-back.tsx'
import { addImage, addToDraft } from '../composer/attach.ts'
import { focusComposer } from '../dock/layout.ts'
import type { PreviewedPage } from './use-page.ts'

/** Each puts something of the page in the session's unsent message. One that does not apply now is missing. */
export interface Sending {
  addErrors?(): void
  /** This one sends at once. It is for an agent that cannot look at the page itself. */
  sendErrors?(): void
  addScreenshot?(): void
  /** Begins to pick an element, or calls that off. */
  togglePick?(): void
  isPicking: boolean
}

export function useSending({ id: session, agent }: SessionView, page: PreviewedPage, isShown: boolean): Sending {
  const { conversational: takesImages, artifacts } = useAgent(agent)
  const [isPicking, setPicking] = useState(false)
  const { url = '', errors } = page
  const isDrawn = isShown && url !== '' && !page.failure

  function addText(text: string): void {
    addToDraft(session, `${text}\n`, '\n\n')
    focusComposer(session)
  }

  function addErrors(): void {
    addText(errorsReport(url, errors))
    page.clearErrors()
  }

  async function sendErrors(): Promise<void> {
    const report = errorsReport(url, errors)
    // First, so that a second click has nothing to send.
    page.clearErrors()
    if (!(await sendToModel(session, `${report}\n\nFix this.`))) addText(report)
  }

  async function addScreenshot(): Promise<void> {
    const id = page.id()
    const captured = id === undefined ? undefined : await attempt(bridge.capturePreview({ page: id }))
    if (!captured?.ok) return
    const refusal = addImage(session, captured.value)
    if (refusal) showError(refusal)
    else focusComposer(session)
  }

  async function pick(): Promise<void> {
    const id = page.id()
    if (id === undefined) return
    setPicking(true)
    const picked = await attempt(bridge.pickElement({ page: id }))
    setPicking(false)
    if (picked.ok && picked.value) addText(elementReport(url, picked.value))
  }

  function cancelPick(): void {
    const id = page.id()
    if (id !== undefined) void bridge.cancelPick({ page: id })
  }

  useEffect(() => {
    if (!isPicking) return
    if (!isDrawn) return cancelPick()
    // Before the window's own Esc, which would stop the turn.
    function onKeyDown(event: KeyboardEvent): void {
      if (event.key !== 'Escape') return
      event.preventDefault()
      cancelPick()
    }
    window.addEventListener('keydown', onKeyDown, true)
    return () => window.removeEventListener('keydown', onKeyDown, true)
  }, [isPicking, isDrawn])

  const togglePick = isPicking ? cancelPick : pick
  const sending: Sending = {
    isPicking,
    addErrors: errors.length > 0 ? addErrors : undefined,
    sendErrors: errors.length > 0 && artifacts ? sendErrors : undefined,
    addScreenshot: isDrawn && takesImages ? addScreenshot : undefined,
    togglePick: isDrawn ? togglePick : undefined,
  }
  useAction('previewErrors', sending.addErrors)
  useAction('previewScreenshot', sending.addScreenshot)
  useAction('previewElement', sending.togglePick)
  return sending
}
