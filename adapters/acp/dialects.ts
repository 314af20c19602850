import { isRecord } from '#core/json.ts'
import { type Message, type MessageOf, readMessage, type UpdateOf } from './messages.ts'
import { fieldOf, numberIn, textIn } from './tool-inputs.ts'
import { SPENT } from './turns.ts'

type Translate = (message: Message) => Message
type Chunk = UpdateOf<'agent_message_chunk' | 'agent_thought_chunk'>

const NOTHING: Message = { type: 'unknown' }

/** The step has the same reason. */
const QWEN_BLOCKED = /^\S+ \*\*PreToolUse blocked\*\*: /

const COPILOT_NOTICE = /^(Info|Warning|Error): (.+)$/s
/** These may break into a message. Any other notice is told from the model's words by coming between messages. */
const COPILOT_INTERRUPTION = /^Info: (?:Operation cancelled by user$|Request failed due to )/
/** The transcript shows a stop and a new file already. */
const COPILOT_NEEDLESS = /^(?:Operation cancelled by user$|\/|[A-Z]:\\)/

function chunkIn(message: Message): Chunk | undefined {
  const isChunk = message.type === 'update' && message.update.sessionUpdate === 'agent_message_chunk'
  return isChunk ? (message.update as Chunk) : undefined
}

/** Qwen Code reports the tokens of each call of the model with an empty piece of text. */
function translateQwen(message: Message): Message {
  const chunk = chunkIn(message)
  const usage = fieldOf(chunk?._meta, 'usage')
  if (usage && !chunk?.content.text) return { type: 'notification', method: SPENT, params: { usage } }
  return QWEN_BLOCKED.test(chunk?.content.text ?? '') ? NOTHING : message
}

/** Copilot sends its notices and failures as the model's words, and counts tokens from the start of the process. */
function createCopilotTranslator(): Translate {
  let isInMessage = false
  /** It is the turn's failure if the turn ends next. */
  let heldError = ''
  let counted: Record<string, unknown> = {}

  function translateChunk(chunk: Chunk): Message {
    const text = chunk.content.text ?? ''
    const mayBeNotice = !isInMessage || COPILOT_INTERRUPTION.test(text)
    const [, level, words = ''] = (mayBeNotice && COPILOT_NOTICE.exec(text)) || []
    isInMessage = level === undefined
    if (level === undefined) {
      const content = { ...chunk.content, text: heldError + text }
      const update = heldError ? { ...chunk, content } : chunk
      heldError = ''
      return { type: 'update', update }
    }
    if (level === 'Error') heldError = text
    if (level === 'Error' || COPILOT_NEEDLESS.test(words)) return NOTHING
    return { type: 'notice', level: level === 'Info' ? 'info' : 'warning', text: words }
  }

  function sinceLastReply(total: Record<string, unknown>): Record<string, number> {
    const count = (usage: unknown, name: string) => numberIn(usage, name) ?? 0
    const before = count(total, 'totalTokens') < count(counted, 'totalTokens') ? {} : counted
    counted = total
    return Object.fromEntries(Object.keys(total).map((name) => [name, count(total, name) - count(before, name)]))
  }

  function translateReply(reply: MessageOf<'response'>, result: Record<string, unknown>): Message {
    const message = heldError.replace(/^Error: /, '')
    const error = message ? { code: Number(/\bHTTP (\d{3})\b/.exec(message)?.[1] ?? 0), message } : undefined
    heldError = ''
    isInMessage = false
    const usage = isRecord(result.usage) ? sinceLastReply(result.usage) : undefined
    return { ...reply, result: { ...result, usage }, error }
  }

  return (message) => {
    const chunk = chunkIn(message)
    if (chunk) return translateChunk(chunk)
    if (message.type === 'response' && isRecord(message.result) && 'stopReason' in message.result) {
      return translateReply(message, message.result)
    }
    const kind = message.type === 'update' ? message.update.sessionUpdate : undefined
    // It reports its context before each call of the model.
    if (kind === 'tool_call' || kind === 'usage_update') isInMessage = false
    if (kind === 'tool_call' || kind === 'user_message_chunk') heldError = ''
    return message
  }
}

/** By the name with which an agent greets. */
const DIALECTS = new Map<string | undefined, () => Translate>([
  ['qwen-code', () => translateQwen],
  ['Copilot', createCopilotTranslator],
])

/** Reads the lines of one process, and puts what its agent says in a way of its own into the common one. */
export function createAgentReader(): (line: string) => Message {
  let translate: Translate | undefined
  return (line) => {
    const message = readMessage(line)
    const agentInfo = message.type === 'response' ? fieldOf(message.result, 'agentInfo') : undefined
    if (agentInfo) translate = DIALECTS.get(textIn(agentInfo, 'name'))?.()
    return translate ? translate(message) : message
  }
}
