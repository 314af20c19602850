import { wantsSandbox } from '#core/sandbox/choice.ts'
import type { SessionView } from '#core/session/session.ts'
import { useHostStateOf } from '../../state/hosts.ts'

/**
 * Whether a session's process is confined or, while none is up, whether the next would be. It says nothing where the
 * user is asked about each step, and running unconfined is the usual thing.
 */
export function useSandboxed(session: SessionView): 'sandboxed' | 'not sandboxed' | undefined {
  const { settings, projects } = useHostStateOf(session.id)
  const project = projects.find(({ folder }) => folder === session.project.folder)
  const isWanted = wantsSandbox(project?.sandbox ?? settings.sandbox, session.mode)
  const cannotBe = project?.mayRunUnconfined === true || session.failure?.kind === 'no-sandbox'
  if (session.live?.confined ?? (isWanted && !cannotBe)) return 'sandboxed'
  return isWanted || session.mode === 'auto' ? 'not sandboxed' : undefined
}
