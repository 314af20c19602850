import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { changesHandlers } from '#main/host/api/changes.ts'
import { writeCommands } from '#main/host/projects/commands.ts'
import { createGitRunner } from '#main/host/projects/git/git-runner.ts'
import { initRepository } from '../../support/git.ts'
import { NODE, startHelpersWithNode } from '../../support/plain-node.ts'
import { startOwner, until } from '../../support/services.ts'

const AGENT = join(import.meta.dirname, '../../support/spec-agent.mjs')
const OPTIONS = { agent: 'scripted', mode: 'auto', atOnce: 4, review: false }

/** Shell lines with which agents and checks wait for each other, and for the test. */
export const mark = (name) => `touch "$HOME/${name}"`
export const waitFor = (name) => `for i in $(seq 900); do test -e "$HOME/${name}" && break; sleep 0.05; done`

/**
 * A repository with these files, and Signalbox with an agent that does what a spec's shell lines say. By default nothing
 * is confined, since those lines signal through the home folder and play the user's part outside the worktree.
 */
export async function startRepository(files = { 'notes.txt': 'one\n' }, sandbox = 'never') {
  if (sandbox === 'never') startHelpersWithNode()
  const owner = await startOwner({ sandbox, agents: { scripted: { command: [NODE, AGENT] } } })
  const { workstreams, folder, home } = owner
  const repository = initRepository(folder, home)
  repository.commit({ '.gitignore': 'specs\n.env\n', ...files })
  repository.identify()

  const batch = () => workstreams.list()[0]
  const one = (id) => batch().workstreams.find((each) => each.id === id)
  const states = () => Object.fromEntries(batch().workstreams.map(({ id, state }) => [id, state]))
  const rested = () =>
    until(() => batch().state)
      .not.toBe('running')
      .then(states)

  function start(specs = {}, options = {}) {
    repository.write(Object.fromEntries(Object.entries(specs).map(([id, text]) => [`specs/${id}.md`, text])))
    return workstreams.start({ folder, ...OPTIONS, ...options })
  }

  return {
    ...owner,
    ...repository,
    batch,
    one,
    states,
    rested,
    start,
    setCommands: (commands) => writeCommands(createGitRunner(owner.catalog.loginEnvironment).at(folder), commands),
    session: (id) => owner.sessions.get(id).value,
    tip: (branch = 'main') => repository.git('rev-parse', branch).trim(),
    merges: () =>
      repository.git('log', '--first-parent', '--merges', '--reverse', '--format=%s', 'main').split('\n').slice(0, -1),
    inWorktree: (id, path) => readFileSync(join(one(id).worktree, path), 'utf8'),
    /** The files of a workstream's review, and both sides of one. */
    reviewed: async (id) => (await changesHandlers(owner).changes({ session: one(id).session })).value.files,
    async texts(id, path) {
      const read = await changesHandlers(owner).changedTexts({
        session: one(id).session,
        scope: 'branch',
        paths: [path],
      })
      return read.value[0].value
    },
    marked: (name) => until(() => existsSync(join(home, name))).toBe(true),
    release: (name) => writeFileSync(join(home, name), ''),
    /** Starts a single session in a worktree, and waits until it has run these shell lines. */
    async startSingle(...lines) {
      const request = { folder, agent: 'scripted', mode: 'auto', prompt: lines.join('\n') }
      const { batch: batchId, session } = (await workstreams.startSession(request)).value
      const [{ id, worktree }] = batch().workstreams
      await until(() => one(id)).toMatchObject({ state: 'open', diff: {} })
      return {
        id,
        session,
        worktree,
        view: () => one(id),
        git: (...args) => repository.git('-C', worktree, ...args),
        cleanup: async () => (await workstreams.cleanup(batchId)).value,
        async merge() {
          expect(await workstreams.merge(batchId, id)).toEqual({ ok: true })
          return (await rested())[id]
        },
      }
    },
    cleanup: async () => (await workstreams.cleanup(batch().id)).value,
    async run(specs, options) {
      expect(await start(specs, options)).toMatchObject({ ok: true })
      return rested()
    },
  }
}

export const spec = (fields, ...lines) =>
  `---\n${Object.entries(fields)
    .map(([key, value]) => `${key}: ${JSON.stringify(value)}\n`)
    .join('')}---\n${lines.join('\n')}\n`
