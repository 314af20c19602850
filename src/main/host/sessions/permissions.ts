import { randomUUID } from 'node:crypto'
import { realpath } from 'node:fs/promises'
import { join } from 'node:path'
import type { UserReply } from '#core/contract/contract.ts'
import { formContent } from '#core/form.ts'
import type { ConsoleRecord } from '#core/log.ts'
import { decide, grantsFor, type PolicyScope, pathsOf, searchesOf } from '#core/policy/policy.ts'
import {
  type Answer,
  type Asked,
  type Decider,
  type Denial,
  denialByUser,
  type PermissionRequest,
  type Ruling,
} from '#core/policy/request.ts'
import { chooseFrom, type Grant } from '#core/policy/rules.ts'
import { summarise } from '#core/policy/summary.ts'
import { fail, ok, type Result } from '#core/result.ts'
import type { SessionEvent } from '#core/session/machine.ts'
import type { Approval } from '#core/session/session.ts'
import { isWithin, placeInside } from '../../system/files/folder.ts'
import type { Paths } from '../../system/paths.ts'
import type { Catalog } from '../agents/catalog.ts'
import { searchesStayInside } from '../projects/searches.ts'
import { withReplacedText } from './replaced-text.ts'
import type { Rules } from './rules.ts'
import type { SessionData } from './session-data.ts'

/** What an agent did in yet another worktree would be left out of the merge. */
const STAY_HERE = 'This session already has a worktree of its own, and only the work in it is merged. Go on here.'

export interface PermissionNeeds {
  rules: Rules
  paths: Paths
  catalog: Pick<Catalog, 'addedConfigFiles'>
}

/** Takes a session's requests to the policy and, where it asks, to the user. Each ends once, and in the log. */
export interface Permissions {
  /** Resolves with the answer of the policy or of the user, once that is in the log. */
  ask(request: PermissionRequest, withdrawn: AbortSignal): Promise<Answer>
  /** Gives the policy's ruling without asking the user. Only a denial is logged. */
  screen(request: PermissionRequest): Promise<Ruling>
  answer(approval: Approval, reply: UserReply): Result<void>
  refuse(approval: string, denial: Denial): void
  expire(approval: string): void
}

interface PermissionCallbacks {
  dispatch(event: SessionEvent): void
  /** Resolves when the record is committed. */
  log(record: ConsoleRecord): Promise<void>
  /** Resolves when the session has followed its agent to another folder, if it is doing so. */
  moved(): Promise<void>
}

function inShort(request: PermissionRequest): Asked {
  return { tool: request.tool, toolCallId: request.toolCallId, summary: summarise(request) }
}

function answerOf(reply: UserReply): Answer {
  if (reply.verdict === 'allow') return { verdict: 'allow', answers: reply.answers, byUser: true }
  return denialByUser(reply.instruction?.trim())
}

/** The log keeps the user's own words, without the sentence around them that is meant for the model. */
function loggedReason(answer: Answer): string | undefined {
  if (answer.verdict !== 'deny') return undefined
  return answer.from === 'user' ? answer.instruction : answer.reason
}

export function createPermissions(
  data: SessionData,
  { rules, paths, catalog }: PermissionNeeds,
  session: PermissionCallbacks,
): Permissions {
  const open = new Map<string, (answer: Answer, by?: Decider) => void>()

  function placeWith(more: Grant[]): PolicyScope {
    const { folder } = data.record()
    return { folder, home: paths.home, grants: [...rules.grantsIn(folder), ...more] }
  }

  async function judge(request: PermissionRequest, supposing: Grant[] = []): Promise<Ruling> {
    await session.moved()
    const place = placeWith(supposing)
    const { folder } = place
    if (request.movesSession && isWithin(join(await realpath(paths.data), 'worktrees'), folder)) {
      return { verdict: 'deny', by: 'rule', reason: STAY_HERE }
    }
    const inside = new Map<string, string>()
    for (const path of pathsOf(request.subject, place)) {
      const within = await placeInside(folder, path)
      if (within !== undefined) inside.set(path, within)
    }
    const searchLeaves = !(await searchesStayInside(folder, searchesOf(request.subject, place)))
    const configFiles = catalog.addedConfigFiles()
    return decide(request, { ...place, mode: data.record().mode, inside, searchLeaves, configFiles })
  }

  async function approvalFor(request: PermissionRequest, warning: string | undefined): Promise<Approval> {
    const offer = grantsFor(request, placeWith([]))
    const wouldPass = offer.length > 0 && (await judge(request, chooseFrom(offer))).verdict === 'allow'
    const subject = await withReplacedText(request.subject, data.record().folder)
    return { ...request, id: randomUUID(), subject, warning, offer: wouldPass ? offer : undefined }
  }

  /** Logs a decision. The agent gets it only once it is committed. */
  async function conclude(request: PermissionRequest, answer: Answer, by?: Decider): Promise<Answer> {
    const reason = loggedReason(answer)
    await session.log({ type: 'decision', decision: { verdict: answer.verdict, by, ...inShort(request), reason } })
    return answer
  }

  function settle(id: string, answer: Answer, by?: Decider): void {
    const resolve = open.get(id)
    if (!resolve) return
    open.delete(id)
    resolve(answer, by)
    session.dispatch({ type: 'settled', id })
  }

  /** A new rule also answers the requests that are already waiting behind the one that made it. */
  async function remember(grants: Grant[]): Promise<void> {
    rules.add(data.record().folder, grants)
    for (const waiting of data.state().approvals) {
      if ((await judge(waiting)).by === 'rule') settle(waiting.id, { verdict: 'allow' }, 'rule')
    }
  }

  const expire = (id: string) => settle(id, { verdict: 'expired' })

  return {
    expire,
    refuse: (id, denial) => settle(id, denial, 'mode'),

    answer({ id, offer, subject }: Approval, reply: UserReply): Result<void> {
      if (subject.kind === 'form' && reply.verdict === 'allow') {
        const content = formContent(subject.fields, reply.answers ?? {})
        if (!content.ok) return content
      }
      if (reply.verdict !== 'allow' || !reply.always) {
        settle(id, answerOf(reply), 'user')
        return ok()
      }
      if (!offer) return fail('No rule can cover this request. Allow it once instead.')
      const grants = chooseFrom(offer, reply.widen)
      if (!grants) return fail('That rule is not among those offered for this request. Choose one of them.')
      settle(id, answerOf(reply), 'user')
      void remember(grants)
      return ok()
    },

    async screen(request: PermissionRequest): Promise<Ruling> {
      const ruling = await judge(request)
      if (ruling.verdict === 'deny') await conclude(request, { verdict: 'deny', reason: ruling.reason }, ruling.by)
      return ruling
    },

    async ask(request: PermissionRequest, withdrawn: AbortSignal): Promise<Answer> {
      const ruling = await judge(request)
      if (ruling.verdict === 'deny') return conclude(request, { verdict: 'deny', reason: ruling.reason }, ruling.by)
      const approval =
        ruling.verdict === 'ask' ? await approvalFor(request, ruling.reason ?? request.concern) : undefined
      // Stop may have come while the disk was asked.
      if (withdrawn.aborted || data.state().turn === 'stopping') return conclude(request, { verdict: 'expired' })
      if (!approval) return conclude(request, { verdict: 'allow' }, ruling.by)
      return new Promise((resolve) => {
        open.set(approval.id, (answer, by) => resolve(conclude(request, answer, by)))
        withdrawn.addEventListener('abort', () => expire(approval.id), { once: true })
        void session.log({ type: 'asked', ...inShort(request) })
        session.dispatch({ type: 'asked', approval })
      })
    },
  }
}
