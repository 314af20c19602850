import { useEffect, useRef } from 'react'
import type { CommandId } from '#core/commands.ts'

type Action = () => void

/** For each command, the components that offer it now, in the order in which they began to. */
const offers = new Map<CommandId, Action[]>()

/** Gives a command its action, for as long as the component is mounted. Without an action, the command does not apply. */
export function useAction(id: CommandId, action: Action | undefined): void {
  const latest = useRef(action)
  latest.current = action
  const applies = action !== undefined
  useEffect(() => {
    if (!applies) return
    const offer = () => latest.current?.()
    offers.set(id, [...(offers.get(id) ?? []), offer])
    return () => {
      offers.set(id, offers.get(id)?.filter((other) => other !== offer) ?? [])
    }
  }, [id, applies])
}

/** The actions that mounted components offer. The newest offer of a command wins. */
export function offeredActions(): Partial<Record<CommandId, Action>> {
  return Object.fromEntries([...offers].flatMap(([id, actions]) => actions.slice(-1).map((action) => [id, action])))
}
