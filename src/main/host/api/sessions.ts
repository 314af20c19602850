import { mkdir } from 'node:fs/promises'
import { resolve } from 'node:path'
import { MAX_LINE_BYTES } from '#core/log.ts'
import { fail, ok, type Result } from '#core/result.ts'
import { MAX_IMAGES } from '#core/session/images.ts'
import { oneLine } from '#core/text.ts'
import { openInEditor } from '../processes/open-in-editor.ts'
import type { Services } from '../services.ts'
import { TITLE_CHARS } from '../sessions/session.ts'
import type { Handlers } from './handlers.ts'
import { onSession } from './on-session.ts'
import { trustCalls } from './trust.ts'

/** Room for the protocol's own fields around a prompt. */
const ENVELOPE_BYTES = 4096

function checkPrompt(text: string, images: string[] = []): Result<void> {
  if (text.trim() === '' && images.length === 0) return fail('Write a message first.')
  if (images.length > MAX_IMAGES) return fail(`A message can hold ${MAX_IMAGES} images. Send the rest in another.`)
  if (Buffer.byteLength(JSON.stringify([text, images])) + ENVELOPE_BYTES <= MAX_LINE_BYTES) return ok()
  return fail(`A message can hold ${MAX_LINE_BYTES / 1024 / 1024} MB. Save this as a file, and name the file instead.`)
}

export function sessionHandlers({ sessions, store, settings, catalog, paths, trust, workstreams }: Services) {
  // An answer waits until what its operation changed is committed.
  const on = onSession(sessions, async (act) => {
    const result = await act()
    await store.unlessStalled()
    return result
  })

  return {
    ...trustCalls(trust, paths.home),
    async createSession(input) {
      const created = await sessions.create(input)
      return created.ok ? ok(created.value.view()) : created
    },
    deleteSession: ({ session }) => sessions.remove(session),
    renameSession: on((session, { title }) =>
      title.trim() === ''
        ? fail('A session needs a name.')
        : ok(session.update({ title: oneLine(title, TITLE_CHARS) })),
    ),
    archiveSession: on(async (session, { archived }) => {
      session.update({ archived })
      if (archived) await session.close('stopped')
      return ok()
    }),
    restoreFolder: on(async (session) => {
      const { id, folder } = session.view()
      const restored = await workstreams.restoreWorktree(id)
      if (!restored.ok) return restored
      if (restored.value) return ok()
      await mkdir(folder, { recursive: true })
      return ok(session.wake())
    }),
    setMode: on((session, { mode }) => ok(session.setMode(mode))),
    setModel: on((session, { model }) => ok(session.setModel(model))),

    sendPrompt: on((session, { text, images }) => {
      const problem = store.problem()
      const checked = problem ? fail(problem) : checkPrompt(text, images)
      return checked.ok ? ok(session.submit(text, images)) : checked
    }),
    unqueuePrompt: on((session, { prompt }) => session.unqueue(prompt)),
    steerPrompt: on((session, { prompt }) => session.steer(prompt)),
    stopTask: on((session, { task }) => session.stopTask(task)),
    setEffort: on((session, { effort }) => ok(session.setEffort(effort ?? undefined))),
    releaseQueue: on((session) => ok(session.wake())),
    stop: on((session) => ok(session.stop())),
    retry: on(async (session) => ok(await session.retry())),
    answer: on((session, { approval, reply }) => session.answer(approval, reply)),
    saveDraft: on((_, { session, text }) => ok(void store.write({ op: 'draft', session, text }))),
    saveAttached: on((_, { session, attached }) => {
      const text = attached.images.length + attached.pastes.length > 0 ? JSON.stringify(attached) : ''
      return ok(void store.write({ op: 'draft', session, part: 'attached', text }))
    }),
    loadDraft: ({ session }) => store.read('draft', session),

    openFile: on(async (session, { path, line = 1 }) =>
      openInEditor(
        resolve(session.view().folder, path),
        line,
        settings.current().editor,
        await catalog.loginEnvironment(),
      ),
    ),
  } satisfies Partial<Handlers>
}
