import { Menu } from '@base-ui/react/menu'
import { SquareTerminal, Undo2 } from 'lucide-react'
import { isAway } from '#core/session/handoff.ts'
import type { SessionView } from '#core/session/session.ts'
import { useAgent } from '../../state/sessions.ts'
import { handOver, takeBack } from './actions.ts'

export function HandoffMenuItem({ session }: { session: SessionView }) {
  const { name, ownTerminal } = useAgent(session.agent, session.id)
  if (!ownTerminal) return null
  return isAway(session) ? (
    <Menu.Item className="menu-item" onClick={() => takeBack(session.id)}>
      <Undo2 /> Take back from the terminal
    </Menu.Item>
  ) : (
    <Menu.Item className="menu-item" onClick={() => handOver(session.id, 'conversation')}>
      <SquareTerminal /> Continue in {name}’s terminal
    </Menu.Item>
  )
}
