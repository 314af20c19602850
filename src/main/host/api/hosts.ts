import { splitWords } from '#core/command-words.ts'
import { fail } from '#core/result.ts'
import { hostName } from '#core/settings.ts'
import { cloneRepository, listFolders } from '../projects/folders.ts'
import { createGitRunner } from '../projects/git/git-runner.ts'
import type { Handlers } from './handlers.ts'
import type { Services } from './services.ts'

/** The settings' list of other hosts, and finding a project on a machine that has no dialog for it. */
export function hostsHandlers({
  settings,
  catalog,
  pullRequests,
  paths,
}: Pick<Services, 'settings' | 'catalog' | 'pullRequests' | 'paths'>) {
  return {
    async addHost({ name: typed, kind, via }) {
      const name = hostName.safeParse(typed.trim())
      if (!name.success) return fail(`That name cannot be used: ${name.error.issues[0]?.message}.`)
      const isTaken = Object.keys(settings.current().hosts ?? {}).some(
        (other) => other.toLowerCase() === name.data.toLowerCase(),
      )
      if (isTaken) return fail(`There is a host ${name.data} already. Choose another name, or remove that one first.`)
      const words = splitWords(via)
      if (!words.ok) return fail(`That cannot be read: ${words.error}.`)
      // People paste the whole command that they use.
      const own = kind === 'ssh' && words.value[0] === 'ssh' ? words.value.slice(1) : words.value
      return settings.update(['hosts', name.data], { [kind]: own })
    },

    removeHost: ({ name }) => settings.update(['hosts', name], undefined),
    listFolders: ({ folder }) => listFolders(folder, paths.home),

    cloneRepository: ({ folder, url }) =>
      pullRequests.credentials.withAskpass((asking) => {
        const gitRunner = createGitRunner(async () => ({ ...(await catalog.loginEnvironment()), ...asking }))
        return cloneRepository(gitRunner, url, folder, paths.home)
      }),
  } satisfies Partial<Handlers>
}
