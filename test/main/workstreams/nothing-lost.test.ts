import { existsSync, readFileSync, realpathSync } from 'node:fs'
import { dirname, join } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { changesHandlers } from '#main/host/api/changes.ts'
import { startRepository } from './harness.ts'
import {
  BASE_FILES,
  FOLLOW_UPS,
  ODDITIES,
  PATHS,
  stopHalfWay,
  surviving,
  tokensIn,
  tryGit,
  writeFile,
} from './odd-repository.ts'

const RUNS = process.env.SIGNALBOX_TEST_FULL ? 150 : 1

const where = fc.constantFrom('worktree', 'worktree', 'checkout')
const write = fc.record({
  type: fc.constant('write'),
  where,
  path: fc.constantFrom(...PATHS),
  followUp: fc.constantFrom('nothing', 'nothing', 'stage', 'commit', ...Object.keys(FOLLOW_UPS)),
})
const only = (...types) => fc.record({ type: fc.constantFrom(...types), where, pick: fc.nat(20) })
const step = fc.oneof(
  { weight: 5, arbitrary: write },
  { weight: 6, arbitrary: only('rewind', 'undo', 'revert', 'merge', 'cleanup', 'turn') },
  { weight: 1, arbitrary: only('archive', 'delete', 'stop in a merge', 'stop in a rebase') },
)
const story = fc.record({
  oddities: fc.subarray(Object.keys(ODDITIES), { minLength: 1 }),
  start: fc.array(write, { minLength: 2, maxLength: 4 }),
  steps: fc.array(step, { minLength: 6, maxLength: 12 }),
})

/** A session in the user's checkout and one in a worktree, and the account of which tokens must still exist. */
async function play({ oddities, start, steps }) {
  const project = await startRepository(BASE_FILES)
  for (const name of oddities) ODDITIES[name](project)
  const single = await project.startSingle('build: true')
  project.sessions.adopt({ id: 'checkout', agent: 'scripted', folder: project.folder })
  const api = changesHandlers(project)
  const places = {
    checkout: { session: 'checkout', folder: project.folder, turns: [], undos: [] },
    worktree: { session: single.session, folder: single.worktree, turns: [], undos: [] },
  }
  const searched = [
    project.folder,
    join(project.home, 'outside'),
    dirname(single.worktree),
    join(project.paths.data, 'set-aside'),
  ]
  const wanted = new Set()
  let written = 0

  const read = (folder, path) => (existsSync(join(folder, path)) ? readFileSync(join(folder, path), 'utf8') : null)
  const existing = () => surviving(project, searched.filter(existsSync))

  /** For what the user does themselves: whatever that destroys, they asked for. */
  function byHand(action) {
    action()
    const left = existing()
    for (const token of wanted) if (!left.has(token)) wanted.delete(token)
  }

  async function turn(place) {
    const id = crypto.randomUUID()
    const record = { id: place.session, folder: place.folder }
    await project.tracker.beforePrompt(record, { id, text: 'Go' }, false, new AbortController().signal)
    place.turns.push(id)
  }

  /** The user agrees to lose what the preview names, and only for as long as they do not undo it. */
  async function restore({ session, folder, undos }, restoration) {
    const paths = (await api.previewRestore({ session, restoration })).value?.paths ?? []
    const overwritten = Object.fromEntries(paths.map((path) => [path, read(folder, path)]))
    const restored = await api.restoreFiles({ session, restoration })
    if (!restored.ok || paths.length === 0) return false
    for (const token of Object.values(overwritten).flatMap(tokensIn)) wanted.delete(token)
    undos.push({ checkpoint: project.items(session).at(-1).checkpoint, overwritten })
    expect((await api.previewRestore({ session, restoration })).value.paths, 'all is as it was').toEqual([])
    return true
  }

  const actions = {
    turn,
    write({ folder }, { path, followUp }) {
      const token = `token-${++written};`
      wanted.add(token)
      byHand(() => {
        writeFile(join(folder, path), `${token}\n`)
        FOLLOW_UPS[followUp](project, realpathSync(join(folder, path)))
      })
    },
    'stop in a merge': ({ folder }) => byHand(() => stopHalfWay(project, folder, 'merge')),
    'stop in a rebase': ({ folder }) => byHand(() => stopHalfWay(project, folder, 'rebase')),
    rewind: (place, { pick }) =>
      restore(place, { kind: 'rewind', checkpoint: place.turns[pick % place.turns.length], prompt: 'Go' }),
    async revert(place, { pick }) {
      const files = (await api.changes({ session: place.session, scope: 'session' })).value?.files ?? []
      const { path, renamedFrom } = files[pick % files.length] ?? {}
      if (path) await restore(place, { kind: 'revert', scope: 'session', path, renamedFrom })
    },
    async undo(place, { pick }) {
      if (place.undos.length === 0) await actions.rewind(place, { pick })
      const { checkpoint, overwritten } = place.undos[pick % place.undos.length] ?? {}
      if (!checkpoint || !(await restore(place, { kind: 'undo', checkpoint }))) return
      for (const [path, text] of Object.entries(overwritten)) {
        expect(read(place.folder, path), `the undo of ${path}`).toBe(text)
        for (const token of tokensIn(text)) wanted.add(token)
      }
    },
    async merge() {
      const [batch] = project.workstreams.list()
      if (!batch || !(await project.workstreams.merge(batch.id, single.id)).ok) return
      if ((await project.rested())[single.id] !== 'merged') return
      const inBase = tokensIn(tryGit(project, project.folder, 'log', '--patch', '-m', '--submodule=diff', 'main'))
      const work = PATHS.filter((path) => !/\.log$|^out\/|^linked\//.test(path))
      const tokens = work.flatMap((path) => tokensIn(read(single.worktree, path)))
      expect(inBase, 'merged work is in the base').toEqual(expect.arrayContaining(tokens))
    },
    async cleanup() {
      if (project.batch()) await single.cleanup()
    },
    archive: ({ session }) => project.session(session)?.update({ archived: true }),
    delete: ({ session }) => project.sessions.remove(session),
  }

  for (const place of Object.values(places)) await turn(place)
  const ending = ['merge', 'cleanup'].map((type) => ({ type, where: 'checkout' }))
  for (const next of [...start, ...steps, ...ending]) {
    const place = places[next.where]
    if (!existsSync(place.folder)) continue
    await actions[next.type](place, next)
    const left = existing()
    const lost = [...wanted].filter((token) => !left.has(token))
    expect(lost, `lost by ${JSON.stringify(next)}`).toEqual([])
  }
}

const stories = await fc.sample(story, { seed: 16, numRuns: RUNS })

test.each(stories.map((each, run) => [run, each.oddities.join(', '), each]))(
  'no work is lost that the user did not discard: story %i (%s)',
  (_run, _oddities, each) => play(each),
)
