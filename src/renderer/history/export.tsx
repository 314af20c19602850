import { Menu } from '@base-ui/react/menu'
import { getDefaultStore } from 'jotai'
import { FileJson, FileText } from 'lucide-react'
import type { DocumentFormat } from '#core/ipc/history.ts'
import type { SessionView } from '#core/session/session.ts'
import { appAtom } from '../app/atoms.ts'
import { bridge } from '../bridge.ts'
import { useAgent } from '../sessions/atoms.ts'
import { withTilde } from '../ui/format.ts'
import { attempt, showNews } from '../ui/toast.tsx'

export async function exportSession(session: string, format: DocumentFormat): Promise<void> {
  const saved = await attempt(bridge.exportSession({ session, format }))
  if (saved.ok && saved.value) showNews(`Exported to ${withTilde(getDefaultStore().get(appAtom).home, saved.value)}`)
}

export function ExportMenuItems({ session: { id, agent } }: { session: SessionView }) {
  // A terminal has no transcript.
  if (useAgent(agent).terminal) return null
  return (
    <>
      <Menu.Item className="menu-item" onClick={() => exportSession(id, 'md')}>
        <FileText /> Export as Markdown…
      </Menu.Item>
      <Menu.Item className="menu-item" onClick={() => exportSession(id, 'json')}>
        <FileJson /> Export as JSON…
      </Menu.Item>
    </>
  )
}
