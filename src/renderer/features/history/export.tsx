import { Menu } from '@base-ui/react/menu'
import { getDefaultStore } from 'jotai'
import { FileCode, FileJson, FileText } from 'lucide-react'
import type { DocumentFormat } from '#core/contract/history.ts'
import type { SessionView } from '#core/session/session.ts'
import { appAtom } from '../../state/app.ts'
import { bridge } from '../../state/bridge.ts'
import { useAgent } from '../../state/sessions.ts'
import { withTilde } from '../../ui/format.ts'
import { attempt, showSuccess } from '../../ui/toast.tsx'

export async function exportSession(session: string, format: DocumentFormat): Promise<void> {
  const saved = await attempt(bridge.exportSession({ session, format }))
  if (saved.ok && saved.value) showSuccess(`Exported to ${withTilde(getDefaultStore().get(appAtom).home, saved.value)}`)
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
      <Menu.Item className="menu-item" onClick={() => exportSession(id, 'recording')}>
        <FileCode /> Save as a recording…
      </Menu.Item>
    </>
  )
}
