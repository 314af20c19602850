import { expect, test } from 'vitest'
import { ok } from '#core/result.ts'
import { createRowWindow } from '#renderer/ui/paging/row-window.ts'

test('older rows are loaded although the first row changed while the request waited its turn', async () => {
  const load = async (anchor) => ok({ rows: [{ id: anchor === 'end' ? 2 : 1 }], hasOlder: anchor === 'end' })
  const list = createRowWindow({ load, idOf: ({ id }) => id })
  list.open()
  await expect.poll(() => list.get().loaded).toBe(true)

  list.update(() => [{ id: 2, changed: true }])
  list.loadOlder()
  await expect.poll(() => list.get().rows).toEqual([{ id: 1 }, { id: 2, changed: true }])
})
