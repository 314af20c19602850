import { randomUUID } from 'node:crypto'
import type { UserReply } from '#core/ipc/contract.ts'
import { decide, type Place, pathsOf } from '#core/policy/policy.ts'
import type { Answer, Decider, Decision, Mode, PermissionRequest, Ruling } from '#core/policy/request.ts'
import { summarise } from '#core/policy/summary.ts'
import type { SessionEvent } from '#core/session/machine.ts'
import { placeInside } from '../files/folder.ts'
import { withReplacedText } from './replaced-text.ts'

export interface PermissionsHost {
  place: Place
  mode(): Mode
  dispatch(event: SessionEvent): void
  /** Resolves when the decision is committed. */
  log(decision: Decision): Promise<void>
}

function answerOf(reply: UserReply): Answer {
  if (reply.verdict === 'allow') return { verdict: 'allow', answers: reply.answers }
  const instruction = reply.instruction?.trim()
  return {
    verdict: 'deny',
    reason: instruction ? `The user denied this and said: ${instruction}` : 'The user denied this.',
  }
}

/** Takes a session's requests to the policy and, where it asks, to the user. Each ends once, and in the log. */
export function createPermissions(host: PermissionsHost) {
  const open = new Map<string, (answer: Answer, by?: Decider) => void>()

  async function judge(request: PermissionRequest): Promise<Ruling> {
    const inside = new Map<string, string>()
    for (const path of pathsOf(request.subject, host.place)) {
      const place = await placeInside(host.place.folder, path)
      if (place !== undefined) inside.set(path, place)
    }
    return decide(request, { ...host.place, mode: host.mode(), inside })
  }

  /** The agent hears nothing that the log could lose. */
  async function conclude(request: PermissionRequest, answer: Answer, by?: Decider): Promise<Answer> {
    const { tool, toolCallId } = request
    const reason = answer.verdict === 'deny' ? answer.reason : undefined
    await host.log({ verdict: answer.verdict, by, tool, toolCallId, summary: summarise(request), reason })
    return answer
  }

  /** False if the request has already ended. */
  function settle(id: string, answer: Answer, by?: Decider): boolean {
    const resolve = open.get(id)
    if (!resolve) return false
    open.delete(id)
    resolve(answer, by)
    host.dispatch({ type: 'settled', id })
    return true
  }

  const expire = (id: string) => settle(id, { verdict: 'expired' })

  return {
    expire,
    refuse: (id: string, reason: string) => settle(id, { verdict: 'deny', reason }, 'mode'),
    answer: (id: string, reply: UserReply) => settle(id, answerOf(reply), 'user'),

    async screen(request: PermissionRequest): Promise<Ruling> {
      const ruling = await judge(request)
      if (ruling.verdict === 'deny') await conclude(request, { verdict: 'deny', reason: ruling.reason }, ruling.by)
      return ruling
    },

    async ask(request: PermissionRequest, withdrawn: AbortSignal): Promise<Answer> {
      const ruling = await judge(request)
      const subject =
        ruling.verdict === 'ask' ? await withReplacedText(request.subject, host.place.folder) : request.subject
      if (withdrawn.aborted) return conclude(request, { verdict: 'expired' })
      if (ruling.verdict === 'allow') return conclude(request, { verdict: 'allow' }, ruling.by)
      if (ruling.verdict === 'deny') return conclude(request, { verdict: 'deny', reason: ruling.reason }, ruling.by)
      const id = randomUUID()
      return new Promise((resolve) => {
        open.set(id, (answer, by) => resolve(conclude(request, answer, by)))
        withdrawn.addEventListener('abort', () => expire(id), { once: true })
        host.dispatch({ type: 'asked', approval: { ...request, id, subject, warning: ruling.reason } })
      })
    },
  }
}
