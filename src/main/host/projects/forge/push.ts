import type { Push } from '#core/forge/pull-request.ts'
import { fail, messageOf, ok, type Result } from '#core/result.ts'
import { count } from '#core/text.ts'
import type { Environment } from '../../processes/environment.ts'
import { commitOf, type Git, lineOf } from '../git/git.ts'
import { sampleOf, subjectsOf } from '../git/log.ts'
import type { Credentials } from './credentials.ts'
import { newRequestPage } from './remote-addresses.ts'
import { type Remote, remoteBranchOf } from './remotes.ts'

const BEHIND = /\[rejected].*\((fetch first|non-fast-forward|stale info)\)/
const DENIED =
  /Authentication failed|Permission (to .* )?denied|could not read (Username|Password)|returned error: 40[13]/i

/** Only the one branch goes, whatever the user's configuration adds to a push. */
export const pushArguments = (remote: string, branch: string, remoteBranch: string): string[] => [
  '--set-upstream',
  '--no-follow-tags',
  '--',
  remote,
  `refs/heads/${branch}:refs/heads/${remoteBranch}`,
]

/** Fetches one ref, and gives its commit. Git also moves the branch's remote-tracking ref, and nothing else. */
export async function fetchRef(
  git: Git,
  credentials: Pick<Credentials, 'withAskpass'>,
  remote: string,
  ref: string,
): Promise<string> {
  // FETCH_HEAD is shared with the user's own fetches, so the commit is read from a ref of this call's own.
  const own = `refs/signalbox-fetch/${crypto.randomUUID()}`
  const fetch = [
    'fetch',
    '--quiet',
    '--no-tags',
    '--no-write-fetch-head',
    '--no-recurse-submodules',
    '--',
    remote,
    `${ref}:${own}`,
  ]
  await credentials.withAskpass((env) => git(fetch, { env }))
  const commit = lineOf(await git(['rev-parse', own]))
  await git(['update-ref', '-d', own])
  return commit
}

interface Pushing {
  remote: Remote
  branch: string
  base: string
  /** The commit that the remote's branch must still be at for it to be replaced. */
  lease?: string
  /** Says where the hooks are. */
  hooksEnv: Environment
}

/** Pushes as the user, with their hooks and their sign-in. */
export async function pushBranch(
  git: Git,
  credentials: Credentials,
  { remote, branch, base, lease, hooksEnv }: Pushing,
): Promise<Result<Push>> {
  const remoteBranch = await remoteBranchOf(git, branch)
  const ref = `refs/heads/${remoteBranch}`
  const forced = lease === undefined ? [] : [`--force-with-lease=${ref}:${lease}`]
  const args = [
    '-c',
    'advice.pushUpdateRejected=false',
    'push',
    ...forced,
    ...pushArguments(remote.name, branch, remoteBranch),
  ]
  let printed = ''
  function onMessages(text: string): void {
    printed = text
  }
  try {
    await credentials.withAskpass((env) =>
      git(args, { hooks: true, env: { ...env, ...hooksEnv, LANGUAGE: 'en' }, onMessages }),
    )
    return ok({
      outcome: 'pushed',
      page: remote.repository && newRequestPage(remote.repository, remoteBranch, base, printed),
    })
  } catch (error) {
    const advice = DENIED.test(printed)
      ? '\nCheck your sign-in. To push to a repository that is not yours, add a fork as a remote.'
      : ''
    if (!BEHIND.test(printed)) return fail(messageOf(error) + advice)
  }

  // Update takes in what the branch's own remote has, so git is told which that is even though nothing was pushed.
  await git(['config', '--', `branch.${branch}.pushRemote`, remote.name])
  const theirTip = await fetchRef(git, credentials, remote.name, ref)
  const theirs = await subjectsOf(git, `${await commitOf(git, `refs/heads/${branch}`)}..${theirTip}`)
  const what = theirs.length > 0 ? count(theirs.length, 'commit') : 'a merge'
  const why = `${remoteBranch} on the remote has ${what} that this branch lacks.`
  return ok({ outcome: 'rejected', why, theirs: sampleOf(theirs), lease: theirTip })
}
