import { issueIn } from '#core/forge/texts.ts'
import type { SessionView } from '#core/session/session.ts'
import type { Account } from '../projects/forge/publishing.ts'
import type { Store } from '../store/store.ts'
import { walkItems } from '../store/walk-items.ts'

/** The last answer is near the end, and the first prompt at the start. */
const MAX_PAGES = 3

async function firstMessage(store: Store, session: string, anchor: 'start' | 'end', kind: 'user' | 'assistant') {
  for await (const item of walkItems(store, session, { anchor, maxPages: MAX_PAGES })) {
    if (item.ok && item.value.kind === kind) return item.value
  }
  return undefined
}

/** What a session says of its own work, for the description of a pull request. */
export async function readAccount(store: Store, { id, title }: Pick<SessionView, 'id' | 'title'>): Promise<Account> {
  const [prompt, answer] = await Promise.all([
    firstMessage(store, id, 'start', 'user'),
    firstMessage(store, id, 'end', 'assistant'),
  ])
  const whole = prompt && (await store.read('wholeItem', id, prompt.id))
  const issue = whole?.ok && whole.value?.kind === 'user' ? issueIn(whole.value.text) : undefined
  return { title, summary: answer?.text, issue }
}
