import { isSameRepository, nameOf, type RepositoryName } from '#core/forge/addresses.ts'
import { fail, ok, type Result } from '#core/result.ts'
import type { Environment } from '../../processes/environment.ts'
import type { Git } from '../git/git.ts'
import type { Forge, ForgeRepository } from './forge.ts'
import { configuredRemote, likelyRemotes, type Remote, readRemote, remoteFor } from './remotes.ts'

/** Each costs a query, and nobody pushes to the sixth. */
const MAX_REMOTES = 5

const NO_REMOTE = 'This repository has no remote. Add one with “git remote add NAME ADDRESS”.'

/** A repository in which a request can be opened. */
export interface Target {
  name: RepositoryName
  /** Its remote, or else its address. */
  remote: string
  /** Missing for a fork's parent that is no remote here. */
  defaultBranch?: string
}

/** Where a branch goes. */
export interface Route {
  push: Remote
  /** Likeliest first. There are none where no forge can be asked. */
  targets: Target[]
  /** Why a forge that Signalbox knows cannot be asked. */
  trouble?: string
}

type Described = Remote & { found: ForgeRepository }

function targetsFor(push: Described, all: Described[]): Target[] {
  const targetOf = ({ name, found }: Described): Target => ({
    name: found.name,
    remote: name,
    defaultBranch: found.defaultBranch,
  })
  const { parent } = push.found
  const targets = [...all.filter(({ isDefault }) => isDefault).map(targetOf)]
  if (parent) {
    const remote = all.find(({ found }) => isSameRepository(nameOf(found.name), nameOf(parent)))
    targets.push(remote ? targetOf(remote) : { name: parent, remote: remoteFor(parent, all) })
  }
  targets.push(targetOf(push))
  return [...new Map(targets.map((target) => [nameOf(target.name), target])).values()]
}

/** Asks git and the forge, and assumes no name. Without a `branch`, it finds the project's own repositories. */
export async function findRoute(
  { git, forge, login }: { git: Git; forge: Forge; login: Environment },
  { branch, base }: { branch?: string; base?: string },
): Promise<Result<Route>> {
  const configured = branch === undefined ? undefined : await configuredRemote(git, branch)
  const names = [...new Set([configured ?? [], await likelyRemotes(git, base)].flat())].slice(0, MAX_REMOTES)
  const remotes = await Promise.all(names.map((name) => readRemote(git, name, login)))
  const [first] = remotes
  if (!first) return fail(NO_REMOTE)
  const host = first.repository?.host
  if (host === undefined || !(await forge.serves(host))) return ok({ push: first, targets: [] })

  const answers = await Promise.all(
    remotes.map(({ repository }) => (repository?.host === host ? forge.describe(repository) : undefined)),
  )
  if (answers[0]?.ok === false) return ok({ push: first, targets: [], trouble: answers[0].error })
  const described = remotes.flatMap((remote, index): Described[] => {
    const answer = answers[index]
    return answer?.ok ? [{ ...remote, repository: answer.value.name, found: answer.value }] : []
  })
  const writable = configured === undefined ? described.find(({ found }) => found.isWritable) : undefined
  const push = writable ?? described[0]
  return ok(push ? { push, targets: targetsFor(push, described) } : { push: first, targets: [] })
}
