import type { DriverContext } from '../definition.ts'
import { type Message, SYNTHETIC_MODEL } from './messages.ts'

/** Says, as each turn ends, which message `--resume-session-at` would need to keep all of it. */
export function createForkPoints(emit: DriverContext['emit']): (message: Message) => void {
  let nativeId: string | undefined
  let at: string | undefined

  return (message) => {
    if (message.type === 'system' && message.subtype === 'init') {
      nativeId = message.session_id
      at = undefined
    } else if (message.type === 'assistant' && message.parent_tool_use_id === undefined) {
      // What Claude Code writes itself is not always saved under the id that it prints.
      at = message.message.model === SYNTHETIC_MODEL ? undefined : message.uuid
    } else if (message.type === 'user' && message.parent_tool_use_id === undefined && !message.isReplay) {
      at = message.uuid
    } else if (message.type === 'result' && nativeId !== undefined) {
      emit({ type: 'reached', nativeId, at })
    }
  }
}
