import { basename, join } from 'node:path'
import type { LocatedAgent } from '../../agents/catalog.ts'
import { isOfInterest } from '../../projects/projects.ts'
import { checkIdentity, findTop } from '../starting-point.ts'
import { isCheckout } from '../worktree.ts'
import { commitsAmong, listTips } from './landmarks.ts'
import { type MoveNeeds, must } from './needs.ts'

/** An import can record hundreds of projects, and each costs a run of git. */
const MAX_CANDIDATES = 50

/** Looks in the known projects, and in the folder of that name in the home folder. */
export async function findRepositories({ projects, gitRunner, paths }: MoveNeeds, name: string, landmarks: string[]) {
  const known = projects.list().toSorted((a, b) => Number(isOfInterest(b)) - Number(isOfInterest(a)))
  const folders = [...known.map(({ folder }) => folder), join(paths.home, basename(name))].filter(isCheckout)
  const namesakes = folders.filter((folder) => basename(folder) === name)
  const found: string[] = []
  for (const folder of [...new Set([...namesakes, ...folders])].slice(0, MAX_CANDIDATES)) {
    const shared = await commitsAmong(gitRunner.at(folder), landmarks).catch(() => [])
    if (shared.length > 0) found.push(folder)
  }
  return found
}

export async function locateAgent(
  { catalog, addons, accounts, sessions }: MoveNeeds,
  agent: string,
  folder: string,
): Promise<LocatedAgent> {
  if (!catalog.adapterOf(agent)) await addons.catchUp()
  const { name, conversational } = must(catalog.require(agent))
  // A plain command or a terminal would take what arrives past the policy.
  if (!conversational || catalog.isTerminal(agent)) throw new Error(`${name} holds no conversation on this host.`)
  const located = await accounts.locate({ agent, account: must(sessions.chooseAccount(agent, folder)) }, folder)
  if (!located.ok) throw new Error(located.error.message)
  return located.value
}

/** Throws if a task could not go on in this folder. Gives commits that are here already. */
export async function checkDestination(needs: MoveNeeds, folder: string, agent: string, landmarks: string[]) {
  const { gitRunner, paths } = needs
  const { repository } = must(await findTop(gitRunner, folder, paths.home))
  const git = gitRunner.at(repository)
  const shared = await commitsAmong(git, landmarks)
  if (shared.length === 0)
    throw new Error(`${repository} has no commit in common with this task. Choose a clone of the same repository.`)
  must(await checkIdentity(gitRunner, repository))
  await locateAgent(needs, agent, repository)
  return [...new Set([...shared, ...(await listTips(git))])]
}
