import { setTimeout as delay } from 'node:timers/promises'
import type { UserReply } from '#core/contract/contract.ts'
import type { Approval } from '#core/session/session.ts'
import type { Item } from '#core/transcript/item.ts'
import type { Services } from '../../host/api/services.ts'
import type { ConversationSession } from '../../host/sessions/session.ts'
import { walkItems } from '../../host/store/walk-items.ts'

/** Room for a real model to think, and for its agent to start. */
const TURN_SECONDS = 120
const LOOK_MS = 25

const DENY: UserReply = { verdict: 'deny', instruction: 'Do nothing more. End your turn now.' }

/** What a check does about a request. */
type Respond = (approval: Approval) => 'allow' | 'deny' | 'stop'

export interface TurnSeen {
  /** Those after the prompt, in order. */
  items: Item[]
  asked: Approval[]
}

/** One session of the agent under test. */
export interface Trial {
  session: ConversationSession
  /** Throws if the turn fails or never ends. By default, every request is denied. */
  turn(prompt: string, respond?: Respond): Promise<TurnSeen>
}

export function createTrial(
  { store }: Pick<Services, 'store'>,
  session: ConversationSession,
  stop: AbortSignal,
): Trial {
  async function lastTurn(): Promise<Item[]> {
    await store.unlessStalled()
    const items: Item[] = []
    for await (const read of walkItems(store, session.view().id)) {
      if (!read.ok) throw new Error(read.error)
      if (read.value.kind === 'user' && read.value.checkpoint) break
      items.unshift(read.value)
    }
    return items
  }

  async function turn(prompt: string, respond: Respond = () => 'deny'): Promise<TurnSeen> {
    const asked: Approval[] = []
    const deadline = performance.now() + TURN_SECONDS * 1000
    session.submit(prompt)
    while (performance.now() < deadline) {
      await delay(LOOK_MS, undefined, { signal: stop })
      const { status, failure, approvals } = session.view()
      if (status === 'failed') throw new Error(failure?.message)
      if (status === 'idle') return { items: await lastTurn(), asked }
      for (const approval of approvals) {
        asked.push(approval)
        const response = respond(approval)
        if (response === 'stop') session.stop()
        else session.answer(approval.id, response === 'allow' ? { verdict: 'allow' } : DENY)
      }
    }
    throw new Error(
      `The turn had not ended after ${TURN_SECONDS} seconds. A parser or an adapter ends it with a result.`,
    )
  }

  return { session, turn }
}
