import type { RequestPermissionResponse } from '@agentclientprotocol/sdk'
import { isRecord } from '#core/json.ts'
import type { Denial } from '#core/policy/request.ts'
import { summarise } from '#core/policy/summary.ts'
import { messageOf } from '#core/result.ts'
import type { DriverContext } from '../definition.ts'
import { createApprovals } from './approvals.ts'
import { type Call, type Calls, isFinished } from './calls.ts'
import type { PermissionParams } from './messages.ts'
import { noting } from './notes.ts'
import type { Protections, Steps } from './protections.ts'
import { requestFor } from './subjects.ts'

/** opencode asks about an MCP tool just before it sends the arguments. A tool that has none costs this wait. */
const ARGUMENTS_WAIT_MS = 300
/** Kilo does so for a read too, which always has some. */
const WAITS_BY_KIND = new Map([
  ['other', 1],
  ['read', 10],
  ['search', 10],
])
/** Each reason may cost a prompt, and an agent may keep retrying. The user's own instructions are always sent. */
const REASONS_PER_TURN = 3

const CANCELLED: RequestPermissionResponse = { outcome: { outcome: 'cancelled' } }
const CHANGES_THINGS = new Set(['execute', 'edit', 'delete', 'move'])

const NO_SINGLE_APPROVAL =
  'The agent offered no way to allow this step just once, so it was refused: a lasting approval would hide later steps from Signalbox.'
const UNASKED =
  'The agent ran a command or changed a file without asking. Signalbox can check only the steps that it is asked about: set the agent to ask in its own settings.'

/** The protocol has no room for a reason in a denial, so the reasons follow as a prompt. */
export function followUpPrompt(reasons: string[]): string {
  return `These steps were denied and did not run. Go on with that in mind.\n\n${reasons.join('\n\n')}`
}

function lacksArguments({ input }: Call): boolean {
  return isRecord(input) && Object.keys(input).length === 0
}

/** Takes the agent's requests to Signalbox. It never chooses a lasting option, so the policy sees every request. */
export function createPermissions(context: DriverContext, calls: Calls, folder: string, protections?: Protections) {
  /** The running calls that were asked about, each with the way to withdraw its request. */
  const asked = new Map<string, AbortController>()
  const approvals = createApprovals(context, folder)
  let reasonsLeft = 0
  let warned = false

  const warn = (text: string) => context.emit({ type: 'notice', level: 'warning', text })

  function worthTelling({ from, instruction }: Denial): boolean {
    if (from === 'user') return instruction !== undefined
    return reasonsLeft-- > 0
  }

  async function decide(
    { toolCall, options }: PermissionParams,
    over: AbortSignal,
  ): Promise<RequestPermissionResponse> {
    const choose = (kind: string): RequestPermissionResponse => {
      const optionId = options.find((option) => option.kind === kind)?.optionId
      return optionId === undefined ? CANCELLED : { outcome: { outcome: 'selected', optionId } }
    }
    if (choose('allow_once') === CANCELLED) {
      warn(NO_SINGLE_APPROVAL)
      return choose('reject_once')
    }

    const withdrawal = new AbortController()
    asked.set(toolCall.toolCallId, withdrawal)
    let call = calls.merge({ ...toolCall, status: undefined })
    for (let waits = WAITS_BY_KIND.get(call.kind) ?? 0; waits > 0 && lacksArguments(call); waits--) {
      await new Promise((resolve) => setTimeout(resolve, ARGUMENTS_WAIT_MS))
      call = calls.find(call.id) ?? call
    }
    const withdrawn = AbortSignal.any([over, withdrawal.signal])
    const plain = requestFor(call, folder)
    const offersAlways = choose('allow_always') !== CANCELLED
    const request = { ...plain, ...(await protections?.review(call, plain, withdrawn, offersAlways)) }
    const answer = await approvals.ask('protocol', request, withdrawn)
    if (answer.verdict === 'expired' || withdrawn.aborted) return CANCELLED
    if (answer.verdict === 'allow') return choose('allow_once')
    const reason = `${summarise(request)}\n${answer.reason}`
    return { ...choose('reject_once'), ...(worthTelling(answer) && noting({ reason })) }
  }

  const steps: Steps = {
    find: calls.find,
    unasked: () => calls.running().filter(({ id }) => !asked.has(id)),
    ask(request, over) {
      const withdrawal = new AbortController()
      if (request.toolCallId) asked.set(request.toolCallId, withdrawal)
      return approvals.ask('hook', request, AbortSignal.any([over, withdrawal.signal]))
    },
  }

  return {
    steps,

    /** It never rejects: whatever goes wrong, the step does not run. */
    ask(params: PermissionParams, over: AbortSignal): Promise<RequestPermissionResponse> {
      return decide(params, over).catch((error) => {
        warn(`Signalbox could not check a step, so it did not run. ${messageOf(error)}`)
        return CANCELLED
      })
    },

    beginTurn(): void {
      reasonsLeft = REASONS_PER_TURN
      for (const callId of asked.keys()) approvals.forget(callId)
      asked.clear()
    },

    /** Withdraws the request of a call that has ended, and warns of one that changed things without asking. */
    follow(call: Call, wasRunning: boolean): void {
      if (!isFinished(call) || !wasRunning) return
      const withdrawal = asked.get(call.id)
      withdrawal?.abort()
      asked.delete(call.id)
      approvals.forget(call.id)
      if (withdrawal || warned || call.status !== 'completed' || !CHANGES_THINGS.has(call.kind)) return
      warned = true
      warn(UNASKED)
    },
  }
}
