import { existsSync } from 'node:fs'
import { fail, messageOf, ok, type Result } from '#core/result.ts'
import { TITLE_CHARS } from '#core/session/title.ts'
import { oneLine } from '#core/text.ts'
import { findFolder } from '../../system/files/folder.ts'
import { createKeyedQueue } from '../../system/keyed-queue.ts'
import { listBranches } from '../projects/branches.ts'
import { readCommands, writeCommands } from '../projects/commands.ts'
import { ask, type Git } from '../projects/git/git.ts'
import { createGitRunner } from '../projects/git/git-runner.ts'
import { findTop } from '../workstreams/starting-point.ts'
import type { Handlers } from './handlers.ts'
import type { Services } from './services.ts'

/** A project's page, and the places that the start screen offers. */
export function projectHandlers({
  projects,
  catalog,
  store,
  paths,
}: Pick<Services, 'projects' | 'catalog' | 'store' | 'paths'>) {
  const gitRunner = createGitRunner(catalog.loginEnvironment)
  /** Git refuses a second writer of its configuration. */
  const queue = createKeyedQueue()

  async function inRepository<Value>(folder: string, use: (git: Git) => Promise<Value>): Promise<Result<Value>> {
    const top = await findTop(gitRunner, folder, paths.home)
    if (!top.ok) return top
    const { repository } = top.value
    return queue
      .run(repository, () => use(gitRunner.at(repository)))
      .then(
        (value) => ok(value),
        (error) => fail(messageOf(error)),
      )
  }

  return {
    loadCommands: ({ folder }) => inRepository(folder, readCommands),
    saveCommands: ({ folder, ...commands }) => inRepository(folder, (git) => writeCommands(git, commands)),

    async findPlaces({ folder: typed }) {
      const folder = await findFolder(typed, paths.home)
      if (!folder.ok) return folder
      const git = gitRunner.within(folder.value)
      const [branches, current] = await Promise.all([
        listBranches(git).catch(() => []),
        ask(git, 'branch', '--show-current'),
      ])
      return ok({
        folder: folder.value,
        project: projects.projectAt(folder.value),
        current: current || undefined,
        branches: branches.filter(({ checkedOutIn }) => checkedOutIn === undefined || existsSync(checkedOutIn)),
      })
    },

    async updateProject({ folder: typed, name, ...changes }) {
      if (name?.trim() === '') return fail('A project needs a name.')
      // A project whose folder is gone can still be taken off the list.
      const isKnown = projects.list().some(({ folder }) => folder === typed)
      const folder = isKnown ? ok(typed) : await findFolder(typed, paths.home)
      if (!folder.ok) return folder
      const project = isKnown ? typed : projects.findProjectFolder(folder.value)
      const updated = projects.update(project, { ...changes, name: name && oneLine(name, TITLE_CHARS) })
      await store.unlessStalled()
      return ok(updated)
    },
  } satisfies Partial<Handlers>
}
