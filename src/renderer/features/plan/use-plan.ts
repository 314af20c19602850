import { useEffect, useState } from 'react'
import type { ItemPatch } from '#core/transcript/item.ts'
import { todosOf } from '#core/transcript/todos.ts'
import type { Todo } from '#core/transcript/tools.ts'
import { bridge } from '../../state/bridge.ts'
import { onTranscriptUpdate } from '../../state/transcript-updates.ts'

const changesPlan = (patch: ItemPatch) => patch.op === 'put' && todosOf(patch.item) !== undefined

/** The session's latest to-do list, wherever in the transcript it was written. */
export function usePlan(session: string): Todo[] {
  const [todos, setTodos] = useState<Todo[]>([])
  useEffect(() => {
    const load = () =>
      void bridge.plan({ session }).then((plan) => {
        if (plan.ok) setTodos(plan.value)
      })
    load()
    return onTranscriptUpdate(session, (patches) => (!patches || patches.some(changesPlan)) && load())
  }, [session])
  return todos
}
