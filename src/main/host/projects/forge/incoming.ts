import { isSameRepository, nameOf, parseReference, type Reference } from '#core/forge/addresses.ts'
import type { Found, PullRequest } from '#core/forge/pull-request.ts'
import { issuePrompt } from '#core/forge/texts.ts'
import { fail, ok, type Result } from '#core/result.ts'
import { slugOf } from '#core/workstreams/names.ts'
import { readCommands } from '../commands.ts'
import { ask, commitOf, fieldsOf, type Git } from '../git/git.ts'
import { agentConfigAmong } from '../trust/agent-config.ts'
import type { IncomingRequest, Issue } from './forge.ts'
import type { ForgeNeeds } from './publishing.ts'
import { fetchRef } from './push.ts'
import { listRemotes, readRemote, remoteFor } from './remotes.ts'
import { findRoute, type Target } from './route.ts'

/** The pull request that a new session is to work on. */
export interface WantedRequest {
  reference: string
  /** The commit that the user was told of. */
  head: string
  /** For a stranger's branch, the user's answers. Without them it is refused. */
  consent?: { setup: boolean }
}

/** Brings issues and pull requests in from the forge. Git's failures are thrown. */
export interface Incoming {
  find(top: string, reference: string): Promise<Result<Found>>
  /** Makes a local branch for a request, unless it has one. Gives the request, with the name of that branch. */
  checkOut(top: string, wanted: WantedRequest): Promise<Result<{ request: PullRequest; isNewBranch: boolean }>>
}

export function createIncoming(
  { forge, credentials, gitRunner, loginEnvironment }: ForgeNeeds,
  moreConfigNames: () => string[],
): Incoming {
  async function targetOf(git: Git, { repository }: Reference): Promise<Result<Target | undefined>> {
    const route = await findRoute({ git, forge, login: await loginEnvironment() }, {})
    if (!route.ok) return repository ? ok(undefined) : route
    const { targets, trouble } = route.value
    if (trouble !== undefined) return fail(trouble)
    return ok(targets.find(({ name }) => !repository || isSameRepository(nameOf(name), nameOf(repository))))
  }

  async function lookUp(git: Git, typed: string): Promise<Result<Issue | (IncomingRequest & { target: Target })>> {
    const reference = parseReference(typed)
    if (!reference) return fail('That is neither a number nor the address of an issue or a pull request.')
    const target = await targetOf(git, reference)
    if (!target.ok) return target
    const repository = target.value?.name ?? reference.repository
    if (!repository || !(await forge.serves(repository.host))) {
      return fail(
        'Signalbox reads issues and pull requests only from GitHub, and from hosts that “gh” is signed in to.',
      )
    }
    const found = await forge.lookUp(repository, reference.number)
    if (!found.ok) return found
    if (found.value.kind === 'issue') return ok(found.value)
    if (!target.value)
      return fail(`That pull request is in ${nameOf(repository)}. Choose the project that is a clone of it.`)
    return ok({ ...found.value, target: target.value })
  }

  const fetchHead = (git: Git, { target, status }: IncomingRequest & { target: Target }) =>
    fetchRef(git, credentials, target.remote, forge.headRef(status.number))

  /** A local branch of that name is used if it is the request's own. It is brought up to the head, and never reset. */
  async function makeBranch(git: Git, found: IncomingRequest & { target: Target }, head: string) {
    const { target, status, fork, isFromFork } = found
    const login = await loginEnvironment()
    const remotes = await Promise.all((await listRemotes(git)).map((name) => readRemote(git, name, login)))
    const remote = fork ? remoteFor(fork, remotes) : target.remote
    // A deleted fork leaves nowhere to push to, and its branch's name means something else in the repository itself.
    const hasHome = fork !== undefined || !isFromFork
    // `pushRemote`, since the user's `remote.pushDefault` would otherwise win.
    const settings = hasHome
      ? { remote, pushRemote: remote, merge: `refs/heads/${found.branch}`, signalboxRemoteBranch: found.branch }
      : {}
    const isPlainName =
      !found.branch.startsWith('-') && (await ask(git, 'check-ref-format', `refs/heads/${found.branch}`)) !== undefined
    const numbered = `pr-${status.number}-${slugOf(found.branch)}`
    // A stranger chooses their branch's name, which may be `main` or that of a tag.
    for (const branch of isFromFork || !isPlainName ? [numbered] : [found.branch, numbered]) {
      const tip = await commitOf(git, `refs/heads/${branch}`)
      if (tip === undefined) {
        await git(['branch', '--no-track', '--', branch, head])
        for (const [key, value] of Object.entries(settings))
          await git(['config', '--', `branch.${branch}.${key}`, value])
        return { branch, isNewBranch: true }
      }
      if ((await ask(git, 'config', `branch.${branch}.merge`)) !== settings.merge) continue
      // Git refuses this if the branch has commits of its own or is checked out, and then it stays as it is.
      await ask(git, 'fetch', '--quiet', '--no-write-fetch-head', '.', `${head}:refs/heads/${branch}`)
      const hasHead = (await ask(git, 'merge-base', '--is-ancestor', head, `refs/heads/${branch}`)) !== undefined
      if (hasHead || !found.isStranger) return { branch, isNewBranch: false }
    }
    throw new Error(
      `The branch ${numbered} is there already, and is not this request’s as it is now. Rename or delete it first.`,
    )
  }

  return {
    async find(top, reference) {
      const git = gitRunner.at(top)
      const found = await lookUp(git, reference)
      if (!found.ok) return found
      if (found.value.kind === 'issue') return ok({ kind: 'issue', prompt: issuePrompt(found.value) })
      const { status, author, isStranger } = found.value
      const head = await fetchHead(git, found.value)
      const request = { kind: 'pull-request', number: status.number, title: status.title, author, head } as const
      if (!isStranger) return ok(request)
      // All of them, and not only those that it changes: an old hook can run a script that is new.
      const files = agentConfigAmong(
        fieldsOf(await git(['ls-tree', '-r', '-z', '--name-only', head])),
        moreConfigNames(),
      )
      return ok({ ...request, untrusted: { files, setup: (await readCommands(git)).setup } })
    },

    async checkOut(top, { reference, head, consent }) {
      const git = gitRunner.at(top)
      const found = await lookUp(git, reference)
      if (!found.ok) return found
      if (found.value.kind === 'issue') return fail('That is an issue, and has no branch.')
      const { status, target, isStranger } = found.value
      if (isStranger && !consent)
        return fail('This branch is a stranger’s, so you have to be asked about it first.', 'forbidden')
      const now = await fetchHead(git, found.value)
      if (isStranger && now !== head)
        return fail('The pull request has changed since you were asked. Paste its address again.')
      const { branch, isNewBranch } = await makeBranch(git, found.value, now)
      const request = {
        ...status,
        repository: nameOf(target.name),
        remote: target.remote,
        branch,
        isStranger,
        trustedHead: isStranger ? now : undefined,
        seen: [],
      }
      return ok({ request, isNewBranch })
    },
  }
}
