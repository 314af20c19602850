import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { ALLOW, DENY, startDriver } from './harness.ts'

export const RECORDINGS = join(import.meta.dirname, '../../fixtures/recordings')

export const linesOf = (file) => readFileSync(join(RECORDINGS, file), 'utf8').trimEnd().split('\n')
const messagesOf = (file) => linesOf(file).map((line) => JSON.parse(line))

/** Plays a recording to the driver, with the recorded user's prompts, answers and stops. */
export async function replay(name, options) {
  const output = messagesOf(`${name}.jsonl`)
  const input = messagesOf(`${name}.stdin.jsonl`)
  const answers = input.filter(({ result }) => result).map(({ result }) => result.outcome.optionId)
  const run = startDriver({
    resume: input.find(({ method }) => method === 'session/load')?.params.sessionId,
    answer: () => (/once/.test(answers.shift()) ? ALLOW : DENY),
    ...options,
  })

  for (const request of input.filter(({ id, method }) => id && method && method !== 'session/list')) {
    if (request.method === 'session/prompt') void run.prompt(request.params.prompt[0].text)
    const live = await run.next(request.method)
    let mustStop = input[input.indexOf(request) + 1]?.method === 'session/cancel'
    const open = []
    for (let isReply = false; !isReply; ) {
      const message = output.shift()
      isReply = !message.method
      // An agent goes on talking while it waits, but finishes nothing.
      if (isReply || /completed|failed/.test(message.params.update?.status)) {
        await Promise.all(open.splice(0).map(run.replyTo))
        if (mustStop) {
          run.driver.interrupt()
          await run.next('session/cancel')
        }
        mustStop = false
      }
      run.print(isReply ? { ...message, id: live.id } : message)
      if (!isReply && 'id' in message) open.push(message.id)
    }
  }
  return { ...run, recordedReplies: input.filter(({ method }) => !method) }
}
