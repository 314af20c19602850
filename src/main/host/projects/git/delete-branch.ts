import { ask, type Git } from './git.ts'

/** Leaves a branch that is checked out, since it is then the user's. */
export async function deleteBranchUnlessInUse(git: Git, branch: string): Promise<void> {
  const ref = `refs/heads/${branch}`
  const keys = (await ask(git, 'config', '--local', '--list', '--name-only'))?.split('\n') ?? []
  // `git branch` rewrites the configuration even if nothing in it changes, and confined agents then start again.
  if (keys.some((key) => key.startsWith(`branch.${branch}.`))) await ask(git, 'branch', '--quiet', '-D', branch)
  else if ((await ask(git, 'for-each-ref', '--format=%(worktreepath)', ref)) === '')
    await ask(git, 'update-ref', '-d', ref)
}
