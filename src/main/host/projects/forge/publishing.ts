import { isSameRepository, nameOf } from '#core/forge/addresses.ts'
import type { Proposal, PullRequest, PullRequestStatus, Push } from '#core/forge/pull-request.ts'
import { draftRequest } from '#core/forge/texts.ts'
import { fail, ok, type Result } from '#core/result.ts'
import { decodeLeniently } from '../../../system/files/text-file.ts'
import type { Environment } from '../../processes/environment.ts'
import { findUsualBase } from '../changes/branch.ts'
import { ask, commitOf, fieldsOf, type Git } from '../git/git.ts'
import { type GitRunner, isAncestor } from '../git/git-runner.ts'
import { findHooks } from '../git/hooks.ts'
import { sampleOf, subjectsOf } from '../git/log.ts'
import type { Credentials } from './credentials.ts'
import type { Followed } from './followed.ts'
import type { Forge, NewRequest } from './forge.ts'
import { pushBranch } from './push.ts'
import { configuredRemote, readRemote, remoteBranchOf } from './remotes.ts'
import { findRoute, type Route, type Target } from './route.ts'

const NO_BRANCH = 'No branch is checked out here. Switch to one, or start the session in a worktree.'
const NO_FORGE =
  'Signalbox opens pull requests only on GitHub. For GitHub Enterprise, sign in with “gh auth login --hostname HOST”.'

/** A workspace whose branch is to be published. */
export interface Subject {
  /** The top of its checkout or worktree. */
  top: string
  /** The user's own checkout, whose hooks are the ones that run. */
  checkout: string
  holder: string
  /** Without it, the repository's default branch. */
  base?: string
}

/** What a description is drafted from, beside the commits and the template. */
export interface Account {
  title: string
  summary?: string
  issue?: string
}

/** Takes a branch to its remote, and opens its pull request. Git's failures are thrown. */
export interface Publishing {
  propose(subject: Subject, account: Account): Promise<Result<Proposal>>
  /** The remote in which requests for this base are opened, if there is one. */
  baseRemote(top: string, base: string): Promise<string | undefined>
  /** Whether this branch goes to the repository that its request is opened in, and not to a fork. */
  goesToTarget(top: string, branch: string): Promise<boolean>
  /** Follows the branch's open request, if the forge has one. */
  followExisting(subject: Subject): Promise<Result<PullRequest | undefined>>
  push(subject: Subject, lease?: string): Promise<Result<Push>>
  open(subject: Subject, request: Omit<NewRequest, 'head' | 'base'> & { target?: string }): Promise<Result<PullRequest>>
}

export interface ForgeNeeds {
  forge: Forge
  followed: Followed
  credentials: Credentials
  gitRunner: GitRunner
  loginEnvironment(): Promise<Environment>
}

interface Plan extends Route {
  git: Git
  branch: string
  base: string
}

export function createPublishing({
  forge,
  followed,
  credentials,
  gitRunner,
  loginEnvironment,
}: ForgeNeeds): Publishing {
  async function planFor({ top, base: given }: Subject): Promise<Result<Plan>> {
    const git = gitRunner.at(top)
    const branch = await ask(git, 'branch', '--show-current')
    if (!branch) return fail(NO_BRANCH)
    const route = await findRoute({ git, forge, login: await loginEnvironment() }, { branch, base: given })
    if (!route.ok) return route
    const defaults = route.value.targets.flatMap(({ defaultBranch }) => defaultBranch ?? [])
    const usual = (await findUsualBase(git))?.replace(/^refs\/(heads|remotes\/[^/]+)\//, '')
    const base = given ?? defaults[0] ?? usual ?? branch
    if (base === branch)
      return fail(`${branch} is the base branch. Switch to another, or start the session in a worktree.`)
    return ok({ ...route.value, git, branch, base })
  }

  /** From the last commit, so that no link in the folder can lead to a file outside it. */
  async function readTemplate(git: Git): Promise<string | undefined> {
    const paths = fieldsOf(await git(['ls-tree', '-z', '--name-only', 'HEAD', '--', '.', '.github/', 'docs/']))
    const path = forge.templatePaths.map((wanted) => paths.find((each) => each.toLowerCase() === wanted)).find(Boolean)
    return path && git(['cat-file', 'blob', `HEAD:${path}`]).then(decodeLeniently, () => undefined)
  }

  function follow({ holder }: Subject, branch: string, target: Target, status: PullRequestStatus): PullRequest {
    const request = {
      ...status,
      repository: nameOf(target.name),
      branch,
      remote: target.remote,
      isStranger: false,
      seen: [],
    }
    followed.set(holder, request)
    return request
  }

  /** The request that is followed already, or one that was opened elsewhere for this very branch. */
  async function findExisting(
    subject: Subject,
    { git, branch, push, targets }: Plan,
  ): Promise<Result<PullRequest | undefined>> {
    const known = followed.get(subject.holder)
    if (known?.state === 'open' && known.branch === branch) return ok(known)
    if (!push.repository) return ok(undefined)
    const head = { repository: push.repository, branch: await remoteBranchOf(git, branch) }
    for (const target of targets) {
      const found = await forge.findOpen(target.name, head)
      if (!found.ok) return found
      // A colleague's branch can have the same name. It is ours if we have its head, or have pushed to it.
      const isOurs =
        found.value && (await ask(git, 'merge-base', '--is-ancestor', found.value.head, 'HEAD')) !== undefined
      const isPushed = (await ask(git, 'config', `branch.${branch}.merge`)) === `refs/heads/${head.branch}`
      if (found.value && (isOurs || isPushed)) return ok(follow(subject, branch, target, found.value))
    }
    return ok(undefined)
  }

  async function findEnded({ holder }: Subject, { git, branch }: Plan): Promise<PullRequest | undefined> {
    const known = followed.get(holder)
    if (!known || known.state === 'open' || known.branch !== branch) return undefined
    return (await isAncestor(git, 'HEAD', known.head)) ? known : undefined
  }

  return {
    async propose(subject, account) {
      const plan = await planFor(subject)
      if (!plan.ok) return plan
      const { git, branch, base, push, targets } = plan.value
      const existing = await findExisting(subject, plan.value)
      // The request will hold whatever the remote's base lacks, commits of the local base included.
      const remoteBase = await commitOf(git, `refs/remotes/${targets[0]?.remote ?? push.name}/${base}`)
      const from = remoteBase ?? (await commitOf(git, `refs/heads/${base}`))
      const commits = from === undefined ? [] : await subjectsOf(git, `${from}..HEAD`)
      return ok({
        ...draftRequest({ ...account, commits: sampleOf(commits).first, template: await readTemplate(git) }),
        branch,
        remoteBranch: await remoteBranchOf(git, branch),
        base,
        ended: await findEnded(subject, plan.value),
        // An address may hold a token.
        remote: push.name.includes(':') && push.repository ? nameOf(push.repository) : push.name,
        commits: sampleOf(commits),
        targets: existing.ok ? targets.map(({ name }) => nameOf(name)) : [],
        trouble: existing.ok ? plan.value.trouble : existing.error,
        existing: existing.ok ? existing.value : undefined,
      })
    },

    async followExisting(subject) {
      const plan = await planFor(subject)
      if (!plan.ok) return plan
      const { git, branch, push } = plan.value
      const found = await findExisting(subject, plan.value)
      if (found.ok && found.value && (await configuredRemote(git, branch)) === undefined) {
        // As after a push, so that Update brings in what others add to the request.
        await git(['config', '--', `branch.${branch}.remote`, push.name])
        await git(['config', '--', `branch.${branch}.merge`, `refs/heads/${branch}`])
      }
      return found
    },

    async baseRemote(top, base) {
      const route = await findRoute({ git: gitRunner.at(top), forge, login: await loginEnvironment() }, { base })
      return route.ok ? route.value.targets[0]?.remote : undefined
    },

    async goesToTarget(top, branch) {
      const route = await findRoute({ git: gitRunner.at(top), forge, login: await loginEnvironment() }, { branch })
      return route.ok && route.value.targets[0]?.remote === route.value.push.name
    },

    async push(subject, lease) {
      const git = gitRunner.at(subject.top)
      const { env: hooksEnv } = await findHooks(gitRunner, subject.checkout, [])
      const known = followed.get(subject.holder)
      const isFollowed = known?.state === 'open' && known.branch === (await ask(git, 'branch', '--show-current'))
      const configured = isFollowed ? await configuredRemote(git, known.branch) : undefined
      if (isFollowed && configured !== undefined) {
        const remote = await readRemote(git, configured, await loginEnvironment())
        return pushBranch(git, credentials, { remote, branch: known.branch, base: known.base, lease, hooksEnv })
      }
      const plan = await planFor(subject)
      return plan.ok ? pushBranch(git, credentials, { ...plan.value, remote: plan.value.push, lease, hooksEnv }) : plan
    },

    async open(subject, { target: wanted, ...request }) {
      const plan = await planFor(subject)
      if (!plan.ok) return plan
      const { git, branch, base, push, targets, trouble = NO_FORGE } = plan.value
      const target = targets.find(({ name }) => wanted === undefined || isSameRepository(nameOf(name), wanted))
      if (!target || !push.repository) return fail(targets.length > 0 ? `It cannot be opened in ${wanted}.` : trouble)
      const existing = await findExisting(subject, plan.value)
      if (!existing.ok) return existing
      if (existing.value) return ok(existing.value)
      const head = { repository: push.repository, branch: await remoteBranchOf(git, branch) }
      const opened = await forge.open(target.name, { ...request, head, base })
      return opened.ok ? ok(follow(subject, branch, target, opened.value)) : opened
    },
  }
}
