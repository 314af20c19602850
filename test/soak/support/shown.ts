// What a client has been told, and the check that the host still has it.

import assert from 'node:assert/strict'
import { compareItemIds } from '../../../src/core/transcript/item.ts'

/** A session's stored items, from its newest page back to the one that has the item `from`, or to its start. */
export async function readItems(rig, session, from) {
  const read = (anchor) => rig.must('itemPage', { session, parent: null, anchor })
  let page = await read('end')
  const items = page.rows
  while (page.hasOlder && (!from || compareItemIds(items[0].id, from) > 0)) {
    page = await read({ before: items[0].id })
    items.unshift(...page.rows)
  }
  return items
}

export function createShown() {
  const sessions = new Map()
  /** By session, the items that have come since the last check. */
  const unchecked = new Map()
  let checked = 0

  function itemsOf(session) {
    if (!unchecked.has(session)) unchecked.set(session, new Map())
    return unchecked.get(session)
  }

  function apply(items, patch) {
    if (patch.op === 'put') return patch.item.parent || items.set(patch.item.id, patch.item)
    const item = items.get(patch.id)
    if (item?.text?.length === patch.at) items.set(patch.id, { ...item, text: item.text + patch.text })
  }

  return {
    sessions,
    checked: () => checked,

    hear(name, payload) {
      if (name === 'session') sessions.set(payload.id, payload)
      if (name === 'hostSnapshot') for (const view of payload.sessions) sessions.set(view.id, view)
      if (name === 'transcript') for (const patch of payload.patches ?? []) apply(itemsOf(payload.session), patch)
    },

    /** Call it once the session is deleted. */
    forget(session) {
      sessions.delete(session)
      unchecked.delete(session)
    },

    async check(rig) {
      const known = [...sessions.keys()]
      const stored = new Set((await rig.listSessions()).map(({ id }) => id))
      for (const id of known) assert(stored.has(id), `The session ${id} was shown, and is lost.`)

      const all = [...unchecked].filter(([, items]) => items.size > 0)
      unchecked.clear()
      for (const [session, items] of all) {
        const kept = await readItems(rig, session, [...items.keys()].sort(compareItemIds)[0])
        for (const item of items.values()) {
          const found = kept.filter(({ id }) => id === item.id)
          const problem = `${JSON.stringify(item).slice(0, 500)} was shown, and ${JSON.stringify(found)} is stored.`
          assert(found.length === 1 && found[0].kind === item.kind && found[0].toolCallId === item.toolCallId, problem)
          // Of a long text, both are only previews.
          if (item.text && !item.fullSize && !found[0].fullSize) assert(found[0].text.startsWith(item.text), problem)
          checked++
        }
      }
    },
  }
}
