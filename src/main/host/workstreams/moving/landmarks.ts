import { type Git, lineOf } from '../../projects/git/git.ts'

/** Enough to meet a clone that is some months behind, or a shallow one. */
const RECENT_COMMITS = 2000
const MAX_ROOTS = 100
const MAX_TIPS = 1000

const linesOf = (output: Buffer) => lineOf(output).split('\n').filter(Boolean)

/** The newest commits of a checkout, and its first ones. */
export async function listLandmarks(git: Git): Promise<string[]> {
  const recent = await git(['rev-list', `--max-count=${RECENT_COMMITS}`, 'HEAD', '--'])
  const roots = await git(['rev-list', '--max-parents=0', `--max-count=${MAX_ROOTS}`, 'HEAD', '--'])
  return [...new Set([...linesOf(recent), ...linesOf(roots)])]
}

/** Those of the commits that a repository has. A partial clone fetches none of the others. */
export async function commitsAmong(git: Git, commits: string[]): Promise<string[]> {
  if (commits.length === 0) return []
  const asked = ['rev-list', '--no-walk', '--ignore-missing', '--missing=allow-any', '--stdin']
  return linesOf(await git(asked, { input: `${commits.join('\n')}\n` }))
}

export async function listTips(git: Git): Promise<string[]> {
  return linesOf(await git(['rev-list', '--no-walk', '--branches', '--remotes'])).slice(0, MAX_TIPS)
}
