import type { ConversationSession, ImportSession } from './session.ts'

/** Gives a conversation's log to an import. A log has one open run at most, so its agent waits until `finish`. */
export function createImportSession(conversation: ConversationSession, onFinish: () => void): ImportSession {
  const finished = Promise.withResolvers<void>()
  conversation.holdUntil(finished.promise)
  const { view, record, update, publish, note, submit, wake, retry, setMode, close, discard } = conversation

  function finish(): void {
    onFinish()
    finished.resolve()
  }

  return {
    kind: 'import',
    conversation,
    finish,
    view,
    record,
    update,
    publish,
    note,
    submit,
    wake,
    retry,
    setMode,
    close,
    discard,
  }
}
