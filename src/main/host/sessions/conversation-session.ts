import type { ExitReason } from '#core/log.ts'
import type { Catalog } from '../agents/catalog.ts'
import type { Tracker } from '../projects/changes/tracker.ts'
import { createComposing } from './composing.ts'
import { createHandoff, type HandoffNeeds } from './handoff/handoff.ts'
import type { ConversationSession, LaunchOptions } from './session.ts'
import type { SessionData } from './session-data.ts'
import { createSwitching, type SwitchNeeds } from './switching/switching.ts'
import { createTurns, type TurnNeeds } from './turns.ts'

export interface ConversationNeeds extends TurnNeeds, HandoffNeeds, SwitchNeeds {
  catalog: Catalog
  tracker: Tracker
}

export function createConversationSession(data: SessionData, needs: ConversationNeeds): ConversationSession {
  let launchOptions: LaunchOptions = {}

  const turns = createTurns(data, needs, {
    locate: (folder) => needs.accounts.locate(data.record(), folder),
    launchOptions: () => launchOptions,
  })
  const composing = createComposing(data, turns.run, turns.dispatch)
  const handoff = createHandoff(data, turns, needs)

  async function close(reason: ExitReason): Promise<void> {
    await Promise.all([turns.close(reason), handoff.takeBack()])
  }

  return {
    kind: 'conversation',
    view: data.view,
    record: data.recordWithQueue,
    update: data.update,
    publish: data.publish,
    discard: data.discard,
    holdUntil: data.holdUntil,

    artifacts: turns.artifacts,
    note: turns.note,
    wake: turns.wake,
    retry: turns.retry,
    waitForReset: turns.waitForReset,
    switchTo: createSwitching(data, turns, needs),
    stop: turns.stop,
    setMode: turns.setMode,
    answer: turns.answer,
    refuse: turns.refuse,
    onStop: turns.onStop,
    onEvent: turns.onEvent,
    rest: () => turns.dispatch({ type: 'close-requested', reason: 'idle' }),
    hasProcess: () => handoff.isAway() || turns.hasProcess(),
    close,

    setModel: composing.setModel,
    setEffort: composing.setEffort,
    unqueue: composing.unqueue,
    steer: composing.steer,
    stopTask: composing.stopTask,

    handOver: handoff.handOver,
    takeBack: handoff.takeBack,

    submit(text, images) {
      // Whoever goes on has read the last screen of a program that failed.
      handoff.dismissLastScreen()
      turns.submit(text, images)
    },

    setLaunchOptions(options) {
      launchOptions = options
    },
  }
}
