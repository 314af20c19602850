import { useAtomValue } from 'jotai'
import { Folder, GitBranch } from 'lucide-react'
import type { SessionView } from '#core/session/session.ts'
import { appAtom } from '../app/atoms.ts'
import { baseName, withTilde } from '../ui/format.ts'
import { workOfSessionAtom } from '../workstreams/atoms.ts'

/** Where a session works: its worktree's branch, or else its folder. */
export function SessionPlace({ session: { id, folder } }: { session: SessionView }) {
  const { home } = useAtomValue(appAtom)
  const branch = useAtomValue(workOfSessionAtom).get(id)?.work.branch
  return (
    <span className="session-folder row muted" title={withTilde(home, folder)}>
      {branch ? <GitBranch /> : <Folder />} <span className="ellipsis">{branch ?? baseName(folder)}</span>
    </span>
  )
}
