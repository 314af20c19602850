import { randomUUID } from 'node:crypto'
import { existsSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { changesHandlers } from '#main/host/api/changes.ts'
import { initRepository } from '../../support/git.ts'
import { startHelpersWithNode } from '../../support/plain-node.ts'
import { fakeCommand, startOwner } from '../../support/services.ts'

/** A resting session in a repository, or in a folder below its top. */
export async function setUp(below = '') {
  startHelpersWithNode()
  const owner = await startOwner({ agents: { echo: fakeCommand('echo') } })
  const repo = initRepository(owner.folder, owner.home)
  const folder = join(owner.folder, below)
  mkdirSync(folder, { recursive: true })
  const session = 'one'
  const { view } = owner.sessions.adopt({ id: session, agent: 'echo', folder })
  const api = changesHandlers(owner)
  const list = async (scope = 'session') => (await api.changes({ session, scope })).value
  const restore = (restoration) => api.restoreFiles({ session, restoration })
  return {
    ...repo,
    owner,
    api,
    list,
    restore,
    hasCheckpoints: () => existsSync(join(owner.folder, '.git/signalbox')),
    async texts(path) {
      await list()
      const [{ value }] = (await api.changedTexts({ session, scope: 'session', paths: [path] })).value
      return { oldText: value.oldText, newText: value.newText }
    },
    paths: async (scope) => (await list(scope)).files.map(({ path }) => path),
    rewind: ({ id }) => restore({ kind: 'rewind', checkpoint: id, prompt: 'Go' }),
    undo: () => restore({ kind: 'undo', checkpoint: owner.items(session).at(-1).checkpoint }),
    commitFiles: (paths) => api.commitFiles({ session, paths, message: '-m $(x)' }),
    async turn(text = 'Go') {
      const id = randomUUID()
      return { id, ...(await owner.tracker.beforePrompt(view(), { id, text }, true, new AbortController().signal)) }
    },
  }
}
