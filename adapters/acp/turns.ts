import { z } from 'zod'
import { BoundedMap } from '#core/bounded-map.ts'
import type { Failure } from '#core/session/failure.ts'
import type { TurnEnding } from '../turn-ending.ts'
import { cutShort, failureOf, notAcp, silence, wrongVersion } from './errors.ts'
import { type Message, type MessageOf, type RpcId, rpcId } from './messages.ts'
import { noteIn } from './notes.ts'
import { type Greeting, PROTOCOL_VERSION, readGreeting, readPromptReply, readSession } from './replies.ts'
import { createUsageMeter } from './usage.ts'

/** The driver has one or two requests open at a time. */
const OPEN_REQUESTS = 64

const RESUMING = new Set(['session/load', 'session/resume'])
const HANDSHAKE = new Set(['initialize', 'session/new', ...RESUMING])

/** opencode's reply counts only a turn's last call of the model, so its plugin reports the others with this. Qwen Code's counts none. */
export const SPENT = '_signalbox/spent'

const cancelledRequest = z.object({ requestId: rpcId })

/** The agent has finished, but the turn goes on: it has yet to be told why its steps were denied. */
export interface FollowUp {
  outcome: 'follow-up'
  reasons: string[]
}

/** Follows both directions and says how each turn ends. The driver and the parser share it, so they cannot disagree. */
export function createTurnReader() {
  const requests = new BoundedMap<RpcId, string>(OPEN_REQUESTS)
  const meter = createUsageMeter()
  let greeting: Greeting | undefined
  let prompting = false
  let stopped = false
  let reasons: string[] = []

  const ended = (outcome: 'completed' | 'interrupted'): TurnEnding => ({ outcome, usage: meter.take() })
  const failed = (failure: Failure): TurnEnding => ({ outcome: 'failed', failure, usage: meter.take() })

  function noteRequest({ id, method, params }: MessageOf<'request'>): void {
    requests.set(id, method)
    if (RESUMING.has(method)) meter.resumeFrom(noteIn(params).spentUsd)
    if (method !== 'session/prompt') return
    prompting = true
    stopped = false
    reasons = []
  }

  function noteCancel({ method, params }: MessageOf<'notification'>): TurnEnding | undefined {
    if (method === 'session/cancel') {
      stopped = true
      // With no prompt open, the stop came before the prompt could be sent.
      return prompting ? undefined : ended('interrupted')
    }
    // The driver withdraws a request when its deadline has passed.
    const id = method === '$/cancel_request' ? cancelledRequest.safeParse(params).data?.requestId : undefined
    const withdrawn = id === undefined ? undefined : requests.get(id)
    if (id === undefined || withdrawn === undefined || !HANDSHAKE.has(withdrawn)) return undefined
    requests.delete(id)
    return failed(silence(withdrawn))
  }

  function handshakeFailure(method: string, { result, error }: MessageOf<'response'>): Failure | undefined {
    if (error) return failureOf(method, error, greeting)
    if (method === 'session/new') return readSession(result).sessionId ? undefined : notAcp()
    if (method !== 'initialize') return undefined
    greeting = readGreeting(result)
    const version = greeting.protocolVersion
    if (version === undefined) return notAcp()
    return version === PROTOCOL_VERSION ? undefined : wrongVersion(version)
  }

  function endPrompt({ result, error }: MessageOf<'response'>): TurnEnding | FollowUp {
    const reply = readPromptReply(result)
    meter.noteTokens(reply)
    prompting = false
    // A stopped agent may also answer `end_turn`, or with an error.
    if (stopped) return ended('interrupted')
    const failure = error ? failureOf('session/prompt', error, greeting) : cutShort(reply.stopReason)
    if (failure) return failed(failure)
    if (reasons.length > 0) return { outcome: 'follow-up', reasons }
    return ended(reply.stopReason === 'cancelled' ? 'interrupted' : 'completed')
  }

  return {
    /** Whether the user stopped the latest turn. */
    wasStopped: () => stopped,

    sent(message: Message): TurnEnding | undefined {
      if (message.type === 'request') noteRequest(message)
      const reason = message.type === 'response' && prompting ? noteIn(message.result).reason : undefined
      if (reason) reasons.push(reason)
      return message.type === 'notification' ? noteCancel(message) : undefined
    },

    received(message: Message): TurnEnding | FollowUp | undefined {
      if (message.type === 'update' && message.update.sessionUpdate === 'usage_update' && message.update.cost) {
        meter.noteTotal(message.update.cost.amount, prompting)
      }
      // What comes before a prompt repeats history.
      if (message.type === 'notification' && message.method === SPENT && prompting) {
        meter.noteTokens(readPromptReply(message.params))
      }
      if (message.type !== 'response') return undefined
      const method = requests.get(message.id)
      requests.delete(message.id)
      if (method === 'session/prompt') return endPrompt(message)
      const failure = method !== undefined && HANDSHAKE.has(method) ? handshakeFailure(method, message) : undefined
      return failure && failed(failure)
    },
  }
}
