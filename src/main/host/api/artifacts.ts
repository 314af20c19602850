import { fail, ok } from '#core/result.ts'
import { readArtifactFile, resolveArtifactPath } from '../sessions/artifacts/files.ts'
import type { Handlers } from './handlers.ts'
import { onConversation } from './on-session.ts'
import type { Services } from './services.ts'

/** A streaming file changes with every token. Twenty times a second reads as live. */
const PACE_MS = 50

export function artifactHandlers({ sessions, catalog, store }: Pick<Services, 'sessions' | 'catalog' | 'store'>) {
  const on = onConversation(sessions, (act, { view }) =>
    catalog.adapterOf(view().agent)?.artifacts ? act() : fail('This session’s agent has no workbench.'),
  )

  return {
    watchWorkbench: on(async ({ artifacts, view }, { session }, { connection }) => {
      let timer: NodeJS.Timeout | undefined
      function tell(): void {
        timer = undefined
        connection.outbox.send('workbench', artifacts.view(), 'workbench')
      }
      const unsubscribe = artifacts.onChange(() => {
        timer ??= setTimeout(tell, PACE_MS)
      })
      connection.hold('workbench', () => {
        unsubscribe()
        clearTimeout(timer)
      })
      tell()
      const servers = await store.read('servers', session)
      if (servers.ok && !view().archived && sessions.get(session).ok) artifacts.commands.recall(servers.value)
      return ok()
    }),

    workbenchFile: on(async ({ view, artifacts }, { path }) => {
      const { folder } = view()
      const resolved = await resolveArtifactPath(folder, path)
      const text = resolved.ok ? await readArtifactFile(folder, resolved.value) : resolved
      return text.ok ? ok({ text: text.value, replaced: artifacts.drafts.replaced(path) }) : text
    }),

    draftText: on(({ artifacts }, { draft, from }) => ok(artifacts.drafts.text(draft)?.slice(from) ?? '')),

    restartServer: on(({ artifacts }, { command }) => artifacts.commands.restart(command)),
  } satisfies Partial<Handlers>
}
