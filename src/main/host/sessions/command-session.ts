import { fail, ok, type Result } from '#core/result.ts'
import type { Failure } from '#core/session/failure.ts'
import type { LocatedAgent } from '../agents/catalog.ts'
import type { CommandSession } from './session.ts'
import type { SessionData } from './session-data.ts'
import { createTurns, type TurnNeeds } from './turns.ts'

const RUNS_ONCE = 'This session ran one command for a workstream. Retry the workstream to run it again.'

/** Without a program, it is one from an earlier launch, which can only be read. */
export function createCommandSession(data: SessionData, needs: TurnNeeds, program?: LocatedAgent): CommandSession {
  let unstarted = program

  async function locate(): Promise<Result<LocatedAgent, Failure>> {
    const found = unstarted
    unstarted = undefined
    return found ? ok(found) : fail({ kind: 'no-start', message: RUNS_ONCE })
  }

  const turns = createTurns(data, needs, { locate, launchOptions: () => ({}) })

  return {
    kind: 'command',
    view: data.view,
    record: data.recordWithQueue,
    update: data.update,
    publish: data.publish,
    discard: data.discard,
    note: turns.note,
    submit: turns.submit,
    wake: turns.wake,
    retry: turns.retry,
    stop: turns.stop,
    setMode: turns.setMode,
    answer: turns.answer,
    refuse: turns.refuse,
    onStop: turns.onStop,
    hasProcess: turns.hasProcess,
    close: turns.close,
  }
}
