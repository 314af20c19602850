import type { Branch } from '#core/project.ts'
import { type Git, lineOf } from './git/git.ts'

/** The local branches, the most recently changed first. */
export async function listBranches(git: Git): Promise<Branch[]> {
  const format = '--format=%(refname:lstrip=2)%00%(worktreepath)%00'
  const listed = lineOf(await git(['for-each-ref', '--sort=-committerdate', format, 'refs/heads/']))
  return [...listed.matchAll(/([^\0\n]+)\0([^\0]*)\0/g)].map(([, name = '', folder]) => ({
    name,
    checkedOutIn: folder || undefined,
  }))
}
