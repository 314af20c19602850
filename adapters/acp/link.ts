import type {
  AgentRequestMethod,
  AgentRequestParamsByMethod,
  AnyMessage,
  RequestPermissionResponse,
} from '@agentclientprotocol/sdk'
import { fail, messageOf, ok, type Result } from '#core/result.ts'
import { startDeadline } from '../deadline.ts'
import type { ElicitationReply } from '../elicitation.ts'
import { wordsOf } from './errors.ts'
import {
  type ElicitationParams,
  elicitationRequest,
  type Message,
  type PermissionParams,
  permissionRequest,
  type RpcId,
} from './messages.ts'

/** `session/set_model` never became stable, and is the only way to choose a model in Gemini. */
type Requests = AgentRequestParamsByMethod & { 'session/set_model': { sessionId: string; modelId: string } }

export interface LinkHandlers {
  write(line: string): void
  requestPermission(params: PermissionParams, withdrawn: AbortSignal): Promise<RequestPermissionResponse>
  elicit(params: ElicitationParams, withdrawn: AbortSignal): Promise<ElicitationReply>
}

export interface Link {
  /** Past its deadline, a request is withdrawn with `$/cancel_request`. */
  request<Method extends AgentRequestMethod | 'session/set_model'>(
    method: Method,
    params: Requests[Method],
    deadlineMs?: number,
  ): Promise<Result<unknown>>
  /** Asks the agent to end its turn. */
  cancel(sessionId: string): Promise<void>
  receive(message: Message): void
  close(): void
}

/** The SDK's connection, over a session's lines. The SDK is large, so it loads with the first agent that needs it. */
export function createLink(handlers: LinkHandlers): Link {
  const unanswered = new Set<RpcId | null>()
  let deliver: (message: AnyMessage) => void = () => {}
  let closed = false

  const readable = new ReadableStream<AnyMessage>({
    start(controller) {
      deliver = (message) => controller.enqueue(message)
    },
  })
  const writable = new WritableStream<AnyMessage>({
    write(message) {
      if ('method' in message && 'id' in message) unanswered.add(message.id)
      if (!closed) handlers.write(JSON.stringify(message))
    },
  })

  const loading = import('@agentclientprotocol/sdk').then(({ client, RequestError }) => ({
    RequestError,
    connection: client({ name: 'signalbox' })
      .onRequest('session/request_permission', permissionRequest, ({ params, signal }) =>
        handlers.requestPermission(params, signal),
      )
      .onRequest('elicitation/create', elicitationRequest, ({ params, signal }) => handlers.elicit(params, signal))
      .connect({ readable, writable }),
  }))

  return {
    async request<Method extends AgentRequestMethod | 'session/set_model'>(
      method: Method,
      params: Requests[Method],
      deadlineMs?: number,
    ): Promise<Result<unknown>> {
      const { connection, RequestError } = await loading
      const deadline = new AbortController()
      const callOff = deadlineMs === undefined ? undefined : startDeadline(deadlineMs, () => deadline.abort())
      try {
        const options = { cancellationSignal: deadline.signal, stopWaitingOnCancel: true }
        return ok(await connection.agent.request<unknown>(method, params, options))
      } catch (error) {
        if (deadline.signal.aborted) return fail('It did not answer.')
        return fail(error instanceof RequestError ? wordsOf(error) : messageOf(error))
      } finally {
        callOff?.()
      }
    },

    async cancel(sessionId: string): Promise<void> {
      const { connection } = await loading
      // It fails only when the process is gone, which ends the turn too.
      await connection.agent.notify('session/cancel', { sessionId }).catch(() => {})
    },

    /** Updates and junk stay out: the SDK would queue the one without bound, and answer the other with errors. */
    receive(message: Message): void {
      const jsonrpc = '2.0'
      if (message.type === 'request') {
        deliver({ jsonrpc, id: message.id, method: message.method, params: message.params })
      } else if (message.type === 'notification' && message.method === '$/cancel_request') {
        deliver({ jsonrpc, method: message.method, params: message.params })
      } else if (message.type === 'response' && unanswered.delete(message.id)) {
        const { id, error, result } = message
        deliver(error ? { jsonrpc, id, error } : { jsonrpc, id, result })
      }
    },

    close(): void {
      closed = true
      void loading.then(({ connection }) => connection.close())
    },
  }
}
