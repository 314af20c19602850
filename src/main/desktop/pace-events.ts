import type { Client } from '../client/client.ts'

/** More events than a busy page gets in a second, and few enough to be held for one that hangs. */
const EVENTS_BETWEEN_CHECKS = 200

/**
 * Chromium queues events for a page that hangs, without limit. So the page is asked now and then whether it has caught
 * up, and if it still has not answered at the next check, the host keeps its events until it does.
 */
export function paceEvents(client: Pick<Client, 'onAny' | 'holdEvents'>, askPage: () => Promise<unknown>): void {
  let count = 0
  let unanswered: Promise<void> | undefined

  function forgetQuestion(): void {
    unanswered = undefined
  }

  client.onAny(() => {
    count++
    if (count % EVENTS_BETWEEN_CHECKS !== 0) return
    if (unanswered) client.holdEvents(unanswered)
    else unanswered = askPage().then(forgetQuestion, forgetQuestion)
  })
}
