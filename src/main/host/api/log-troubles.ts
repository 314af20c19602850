import type { SessionView } from '#core/session/session.ts'
import { appLog } from '../../system/diagnostics/app-log.ts'
import type { SettingsFile } from '../../system/settings/settings-file.ts'
import type { Sessions } from '../sessions/sessions.ts'
import type { Store } from '../store/store.ts'

interface Sources {
  store: Store
  sessions: Sessions
  settings: SettingsFile
}

/** Notes what goes wrong with storage and agents, for as long as the services live. */
export function logTroubles({ store, sessions, settings }: Sources): void {
  function hideSettings(): void {
    for (const { env } of Object.values(settings.current().agents)) appLog.hide(env)
  }
  hideSettings()
  settings.onChange(hideSettings)

  store.onProblem(() => {
    const problem = store.problem()
    if (problem) appLog.error(problem)
    else appLog.info('Storage takes writes again')
  })

  function logWarning(): void {
    const warning = store.warning()
    if (warning) appLog.error(warning)
  }
  logWarning()
  store.onWarning(logWarning)

  const hasFailed = ({ status, failure }: SessionView) => status === 'failed' && failure?.kind !== 'interrupted'
  const failed = new Set(
    sessions
      .list()
      .filter(hasFailed)
      .map(({ id }) => id),
  )
  sessions.onRemove((id) => failed.delete(id))
  sessions.onChange((view) => {
    const { id, agent, failure } = view
    if (!hasFailed(view)) failed.delete(id)
    else if (!failed.has(id)) {
      failed.add(id)
      // Only the kind: the message quotes the agent.
      appLog.error(`Session ${id} of ${agent} failed (${failure?.kind})`)
    }
  })
}
