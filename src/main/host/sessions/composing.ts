import type { ConsoleRecord } from '#core/log.ts'
import { fail, ok, type Result } from '#core/result.ts'
import { isCommand } from '#core/session/live.ts'
import type { SessionEvent } from '#core/session/machine.ts'
import type { Prompt } from '#core/session/session.ts'
import type { Run } from './run.ts'
import type { ConversationSession } from './session.ts'
import type { SessionData } from './session-data.ts'

const SENT = 'That message has already been sent.'

export function promptRecord({ text, images }: Prompt, checkpoint?: string): ConsoleRecord {
  return { type: 'prompt', text, checkpoint, attachments: images?.map((url) => ({ kind: 'image', url })) }
}

/** What the controls around the composer do to a conversation. */
export type Composing = Pick<ConversationSession, 'setModel' | 'setEffort' | 'unqueue' | 'steer' | 'stopTask'>

export function createComposing(
  data: SessionData,
  current: () => Run | undefined,
  dispatch: (event: SessionEvent) => void,
): Composing {
  const queued = (id: string) => data.state().queue.find((prompt) => prompt.id === id)

  return {
    setModel(model: string | null): void {
      // An empty name is the default, chosen after another: a resumed conversation has to be told of that.
      data.update({ model: model ?? (data.record().model === null ? null : '') })
      current()?.driver.setModel(model ?? undefined)
    },

    setEffort(effort: string | undefined): void {
      data.update({ effort })
      current()?.driver.setEffort?.(effort)
    },

    unqueue(id: string): Result<Prompt> {
      const prompt = queued(id)
      dispatch({ type: 'unqueued', id })
      return prompt ? ok(prompt) : fail(SENT)
    },

    async steer(id: string): Promise<Result<void>> {
      const prompt = queued(id)
      const run = current()
      if (!prompt) return fail(SENT)
      if (isCommand(prompt.text)) return fail('A command needs a turn of its own, so it stays in the queue.')
      const taking = data.state().turn === 'running' && run?.driver.steer?.(prompt.text, prompt.images)
      if (!run || !taking) return fail('The agent cannot take a message just now, so it stays in the queue.')
      // At once, or a turn that ends meanwhile would send it a second time.
      dispatch({ type: 'unqueued', id })
      const taken = await taking
      if (taken.ok) {
        void run.log.record(promptRecord(prompt))
        return ok()
      }
      // Otherwise it would start again an agent that was stopped meanwhile.
      const { process, turn } = data.state()
      const stopped = process !== 'up' || turn === 'stopping'
      dispatch({ type: 'submitted', prompt: stopped ? { ...prompt, held: true } : prompt })
      return fail(`The turn did not take the message, so it is back in the queue. ${taken.error}`)
    },

    stopTask: async (id: string): Promise<Result<void>> =>
      (await current()?.driver.stopTask?.(id)) ?? fail('That work has already ended.'),
  }
}
