import { z } from 'zod'
import type { Mode } from '#core/policy/request.ts'
import { summarise } from '#core/policy/summary.ts'
import { fail, messageOf, ok, type Result } from '#core/result.ts'
import type { DriverContext } from '../definition.ts'
import { elicit } from '../elicitation.ts'
import { anything, maybeText } from '../lenient.ts'
import { createIncoming } from '../requests.ts'
import type { Activity } from './activity.ts'
import { APPROVALS, ELICITATION_METHOD, toolApproval } from './approvals.ts'
import { createHookGate } from './hook-gate.ts'
import type { Link } from './link.ts'
import { inThread, type Request } from './messages.ts'
import type { UserConfig } from './user-config.ts'

const serverQuestion = z
  .object({ serverName: maybeText, message: maybeText, url: maybeText, requestedSchema: anything })
  .catch({})

interface Session {
  mode(): Mode
  mainThread(): string | undefined
  user(): UserConfig | undefined
}

/** Takes Codex's requests to the policy. Each is answered once, and whatever goes wrong is a refusal. */
export function createPermissions(context: DriverContext, link: Link, activity: Activity, session: Session) {
  const incoming = createIncoming(link.reply)
  const leavingNeedsUser = () => session.mode() !== 'auto' || session.user()?.isConfined !== false
  const gate = createHookGate(context, leavingNeedsUser)
  const warn = (text: string) => context.emit({ type: 'notice', level: 'warning', text })

  /**
   * A refusal has no field for its reason. A message added while Codex still waits reaches the model in the same call
   * as the refusal. Newer subagents take no messages, so there the main agent is told.
   */
  async function explain(threadId: string | undefined, text: string): Promise<void> {
    const items = [{ type: 'message', role: 'user', content: [{ type: 'input_text', text }] }]
    for (const listener of new Set([threadId, session.mainThread()])) {
      if (listener && (await link.request('thread/inject_items', { threadId: listener, items })).ok) return
    }
    if (!link.isClosed()) warn('Codex could not be told why the step was refused. Say so in your next message.')
  }

  async function answerTo({ method, params }: Request, withdrawn: AbortSignal): Promise<Result<object>> {
    if (method === ELICITATION_METHOD && !toolApproval.safeParse(params).success) {
      const { serverName: server, message, url, requestedSchema: schema } = serverQuestion.parse(params)
      return ok({ content: null, ...(await elicit(context, { server, message, url, schema }, withdrawn)) })
    }
    const kind = APPROVALS.get(method)
    if (!kind) return fail(`Signalbox does not support the request "${method}".`)
    const threadId = inThread.safeParse(params).data?.threadId
    try {
      const { request, accept, isAnswered } = kind.read(params, {
        steps: activity.stepsOf(threadId),
        user: session.user(),
        leavingNeedsUser: leavingNeedsUser(),
        allowed: gate.allowed,
      })
      if (isAnswered) return ok(accept({}))
      const answer = await context.ask(request, withdrawn)
      if (answer.verdict === 'allow') return ok(accept(answer.answers ?? {}))
      if (answer.verdict === 'deny' && !withdrawn.aborted) {
        await explain(threadId, `Signalbox refused the step ${JSON.stringify(summarise(request))}. ${answer.reason}`)
      }
    } catch (error) {
      const cause = error instanceof z.ZodError ? 'The request could not be read.' : messageOf(error)
      const text = `Signalbox refused a request that it could not check. ${cause}`
      warn(text)
      await explain(threadId, text)
    }
    return ok(kind.refusal)
  }

  return {
    serve: (request: Request) => incoming.serve(request.id, (withdrawn) => answerTo(request, withdrawn)),
    withdraw: incoming.withdraw,
    answerHook: gate.answer,
    withdrawHooks: gate.withdrawAll,
    wasAllowed: (callId: string) => gate.allowed(callId) !== undefined,

    dispose(): void {
      incoming.withdrawAll()
      gate.withdrawAll()
    },
  }
}
