import type { Catalog } from '../agents/catalog.ts'
import type { Tracker } from '../projects/changes/tracker.ts'
import { type Composing, createComposing } from './composing.ts'
import { catchUpAfterCrash, createHandoff, type HandoffNeeds, type SessionHandoff } from './handoff/handoff.ts'
import type { ConversationSession, LaunchOptions } from './session.ts'
import type { SessionData } from './session-data.ts'
import { createSwitching, type SwitchNeeds } from './switching/switching.ts'
import { createTurns, type TurnNeeds, type Turns } from './turns.ts'

export interface ConversationNeeds extends TurnNeeds, HandoffNeeds, SwitchNeeds {
  catalog: Catalog
  tracker: Tracker
}

interface Workings extends Pick<ConversationSession, 'switchTo'> {
  launch: { options: LaunchOptions }
  turns: Turns
  composing: Composing
  handoff: SessionHandoff
}

/** All that a conversation needs in order to work. Most stored ones never work again, so it is made on first use. */
function createWorkings(data: SessionData, needs: ConversationNeeds, caughtUp: Promise<void>): Workings {
  const launch = { options: {} }
  const turns = createTurns(data, needs, {
    locate: (folder) => needs.accounts.locate(data.record(), folder),
    launchOptions: () => launch.options,
  })
  return {
    launch,
    turns,
    composing: createComposing(data, turns.run, turns.dispatch),
    handoff: createHandoff(data, turns, needs, caughtUp),
    switchTo: createSwitching(data, turns, needs),
  }
}

export function createConversationSession(data: SessionData, needs: ConversationNeeds): ConversationSession {
  const caughtUp = catchUpAfterCrash(data, needs)
  let made: Workings | undefined

  function workings(): Workings {
    made ??= createWorkings(data, needs, caughtUp)
    return made
  }

  const turns = () => workings().turns
  const composing = () => workings().composing
  const handoff = () => workings().handoff

  // One that waits for a limit's reset has to set its alarm.
  if (data.state().failure?.resumesAt !== undefined) workings()

  return {
    kind: 'conversation',
    view: data.view,
    record: data.recordWithQueue,
    update: data.update,
    publish: data.publish,
    discard: data.discard,
    holdUntil: data.holdUntil,

    get artifacts() {
      return turns().artifacts
    },
    note: (record) => turns().note(record),
    wake: () => turns().wake(),
    retry: () => turns().retry(),
    waitForReset: () => turns().waitForReset(),
    switchTo: (target) => workings().switchTo(target),
    stop: () => turns().stop(),
    setMode: (mode) => turns().setMode(mode),
    answer: (approval, reply) => turns().answer(approval, reply),
    refuse: (approval, denial) => turns().refuse(approval, denial),
    onStop: (listener) => turns().onStop(listener),
    onEvent: (listener) => turns().onEvent(listener),
    rest: () => turns().dispatch({ type: 'close-requested', reason: 'idle' }),
    idleProcess: () => made?.turns.idleProcess(),
    warmUp: () => turns().dispatch({ type: 'prompt-expected' }),
    hasProcess: () => made !== undefined && (made.handoff.isAway() || made.turns.hasProcess()),

    async close(reason) {
      await Promise.all([caughtUp, made?.turns.close(reason), made?.handoff.takeBack()])
    },

    setModel: (model) => composing().setModel(model),
    setEffort: (effort) => composing().setEffort(effort),
    unqueue: (prompt) => composing().unqueue(prompt),
    steer: (prompt) => composing().steer(prompt),
    stopTask: (task) => composing().stopTask(task),

    handOver: (purpose) => handoff().handOver(purpose),
    takeBack: () => handoff().takeBack(),

    submit(text, images) {
      // Whoever goes on has read the last screen of a program that failed.
      handoff().dismissLastScreen()
      turns().submit(text, images)
    },

    setLaunchOptions(options) {
      workings().launch.options = options
    },
  }
}
