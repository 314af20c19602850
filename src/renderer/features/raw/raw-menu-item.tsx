import { Menu } from '@base-ui/react/menu'
import { useAtom, useSetAtom } from 'jotai'
import { MessagesSquare, ScrollText } from 'lucide-react'
import type { SessionView } from '#core/session/session.ts'
import { screenAtom } from '../../state/app.ts'
import { useAgent } from '../../state/sessions.ts'
import { shownTabAtom } from '../handoff/actions.ts'

export function RawMenuItem({ session }: { session: SessionView }) {
  const { terminal } = useAgent(session.agent, session.id)
  const [tabOf, setTab] = useAtom(shownTabAtom)
  const setScreen = useSetAtom(screenAtom)
  if (terminal) return null
  const isRaw = tabOf(session) === 'raw'

  function toggle(): void {
    setTab(session, isRaw ? 'transcript' : 'raw')
    setScreen({ name: 'session', id: session.id })
  }
  return (
    <Menu.Item className="menu-item" onClick={toggle}>
      {isRaw ? <MessagesSquare /> : <ScrollText />} {isRaw ? 'Show the transcript' : 'Show the raw log'}
    </Menu.Item>
  )
}
