import { randomUUID } from 'node:crypto'
import type { DriverContext } from '#adapters/definition.ts'
import type { ConsoleRecord } from '#core/log.ts'
import type { PermissionRequest } from '#core/policy/request.ts'
import { continuationOf } from '#core/session/failure.ts'
import type { SessionEvent } from '#core/session/machine.ts'
import type { SessionProcess } from '../session-process.ts'
import { type Confinement, UNCONFINED } from './confinement.ts'

const TO_CONFINE = 'The agent starts again in the sandbox, and goes on from here.'
const TO_RENEW =
  'A file that the sandbox guards was changed from outside. The agent starts again, and goes on from here.'
const CANNOT_MOVE = 'The sandbox holds only this workspace, so the session cannot move to another. Go on here.'

export type StepGate = Pick<DriverContext, 'ask' | 'screen'>

interface GateCallbacks extends StepGate {
  process(): SessionProcess | undefined
  lastPrompt(): string
  /** Ends the artifacts' servers that started before the session was confined. */
  stopUnconfined(): Promise<unknown>
  dispatch(event: SessionEvent): void
  log(record: ConsoleRecord): Promise<void>
}

/** Stands before the policy, and lets no step start in a process that is less confined than it should be. */
export function createStepGate(confinement: Confinement, session: GateCallbacks): StepGate {
  async function whyToReplace({ sandbox, terms }: SessionProcess): Promise<string | undefined> {
    if (sandbox && !(await sandbox.prepareStep())) return TO_RENEW
    return terms === UNCONFINED && confinement.isWanted() ? TO_CONFINE : undefined
  }

  async function admit(): Promise<boolean> {
    confinement.beginStep()
    if (confinement.isWanted()) await session.stopUnconfined()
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
      return (await admit()) ? session.screen(withLimits(request)) : { verdict: 'deny', by: 'mode', reason: TO_CONFINE }
    },

    async ask(request, withdrawn) {
      if (!(await admit())) return { verdict: 'expired' }
      const answer = await session.ask(withLimits(request), withdrawn)
      if (answer.verdict === 'allow' && answer.byUser) confinement.noteAllowed(request)
      return answer
    },
  }
}
