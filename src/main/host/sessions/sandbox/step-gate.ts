import { randomUUID } from 'node:crypto'
import type { DriverContext } from '#adapters/definition.ts'
import { shellWord } from '#core/command-words.ts'
import type { ConsoleRecord } from '#core/log.ts'
import type { Answer, PermissionRequest } from '#core/policy/request.ts'
import { SANDBOX_TOOL } from '#core/sandbox/refusal.ts'
import { continuationOf } from '#core/session/failure.ts'
import type { SessionEvent } from '#core/session/machine.ts'
import type { SessionProcess } from '../session-process.ts'
import { type Confinement, UNCONFINED } from './confinement.ts'

const TO_CONFINE = 'The agent starts again in the sandbox, and goes on from here.'
const TO_RENEW =
  'A file that the sandbox depends on was changed from outside. The agent starts again, and goes on from here.'
const CANNOT_MOVE = 'The sandbox holds only this workspace, so the session cannot move to another. Go on here.'
const STALE =
  'Git could not update these files, since the sandbox guards them: programs outside it run what they hold. Until they are updated they look changed, and a commit would undo their newer versions.'

export type StepGate = Pick<DriverContext, 'ask' | 'screen'>

interface GateCallbacks extends StepGate {
  process(): SessionProcess | undefined
  lastPrompt(): string
  /** Starts the artifacts' servers again that are less confined than they should be. */
  renewServers(): Promise<unknown>
  dispatch(event: SessionEvent): void
  log(record: ConsoleRecord): Promise<void>
}

/** Stands before the policy, and lets no step start in a process that is less confined than it should be. */
export function createStepGate(confinement: Confinement, session: GateCallbacks): StepGate {
  async function whyToReplace({ sandbox, terms }: SessionProcess): Promise<string | undefined> {
    if (sandbox && !(await sandbox.prepareStep())) return TO_RENEW
    return terms === UNCONFINED && confinement.isWanted() ? TO_CONFINE : undefined
  }

  const findStale = async () => (await session.process()?.sandbox?.findStale()) ?? []

  /** Asks the user to let stale files be updated. If they are not, the step gives way to telling the agent. */
  async function settleStale(withdrawn: AbortSignal): Promise<Answer | undefined> {
    const sandbox = session.process()?.sandbox
    const paths = await findStale()
    if (!sandbox || paths.length === 0) return undefined
    const command = `git restore -- ${paths.map(shellWord).join(' ')}`
    const request = {
      tool: SANDBOX_TOOL,
      subject: { kind: 'command', command },
      insisted: true,
      concern: STALE,
    } as const
    const { verdict } = await session.ask(request, withdrawn)
    // Nobody has answered, so the next step asks again.
    if (verdict === 'expired') return { verdict }
    await sandbox.settleStale(verdict === 'allow' ? paths : [])
    if (verdict === 'allow') return undefined
    return {
      verdict: 'deny',
      reason: `This step was not run. ${STALE} Leave them out of your commits: ${paths.join(', ')}`,
    }
  }

  async function admit(): Promise<boolean> {
    confinement.beginStep()
    await session.renewServers()
    const current = session.process()
    const text = current?.run?.adapter.conversational ? await whyToReplace(current) : undefined
    if (text === undefined) return true
    if (current?.closing) return false
    void session.log({ type: 'notice', level: 'info', text })
    const prompt = { id: randomUUID(), text: continuationOf(session.lastPrompt()) }
    session.dispatch({ type: 'replace-requested', prompt })
    return false
  }

  function withLimits(request: PermissionRequest): PermissionRequest {
    return request.movesSession && session.process()?.sandbox ? { ...request, forbidden: CANNOT_MOVE } : request
  }

  return {
    async screen(request) {
      // A screening cannot wait for the user, so the request is made to come back as a question.
      if ((await findStale()).length > 0) return { verdict: 'ask', by: 'guard' }
      return (await admit()) ? session.screen(withLimits(request)) : { verdict: 'deny', by: 'mode', reason: TO_CONFINE }
    },

    async ask(request, withdrawn) {
      const refusal = await settleStale(withdrawn)
      if (refusal) return refusal
      if (!(await admit())) return { verdict: 'expired' }
      const answer = await session.ask(withLimits(request), withdrawn)
      if (answer.verdict === 'allow' && answer.byUser) confinement.noteAllowed(request)
      return answer
    },
  }
}
