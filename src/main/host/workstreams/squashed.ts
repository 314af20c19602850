import { ask, fieldsOf, type Git, lineOf } from '../projects/git/git.ts'
import { type GitRunner, literal } from '../projects/git/git-runner.ts'
import { withScratchObjects } from '../projects/git/object-folders.ts'

/** The base's commits that are tried, of those that touch the branch's files. Each is one merge in memory. */
const MAX_CANDIDATES = 50
/** Enough to find those commits, and few enough for a command line. */
const MAX_PATHS = 100
/** The branch's latest commits that are followed one by one. Each takes a few git processes. */
const MAX_FOLLOWED = 200

/** The user may have no identity, and a trial commit is never kept. */
const TRIAL_COMMIT = ['-c', 'user.name=Signalbox', '-c', 'user.email=signalbox@localhost', 'commit-tree', '-m', 'Trial']

interface TrialMerge {
  tree: string
  conflicts: string[]
}

/** A commit of the base that may have had a branch's changes. */
interface Candidate {
  commit: string
  tree: string
}

/** A commit of the branch, and the first commit of the base that has its changes. */
interface Absorbed {
  commit: string
  by: Candidate
}

async function inScratch<T>(gitRunner: GitRunner, top: string, use: (git: Git) => Promise<T>): Promise<T> {
  return withScratchObjects(await gitRunner.open(top), [], ({ git }) => use(git))
}

async function mergePairs(git: Git, pairs: string[][]): Promise<TrialMerge[]> {
  const input = pairs.map((pair) => `${pair.join(' ')}\n`).join('')
  const command = ['merge-tree', '--write-tree', '--stdin', '--name-only', '--no-messages']
  const output = await git(command, { input }).catch(() => undefined)
  if (!output) return []
  // Each answer is a status, a tree and the files that conflict, and ends with an empty field.
  const answers = fieldsOf(output).join('\0').split('\0\0')
  return answers.map((answer) => {
    const [, tree = '', ...conflicts] = answer.split('\0').filter(Boolean)
    return { tree, conflicts }
  })
}

/** Merges each pair of commits in memory. Gives nothing with a git before 2.39, which cannot. */
export function tryMerges(gitRunner: GitRunner, top: string, pairs: string[][]): Promise<TrialMerge[]> {
  return inScratch(gitRunner, top, (git) => mergePairs(git, pairs))
}

export async function changedPaths(git: Git, from: string, to: string): Promise<string[]> {
  return fieldsOf(await git(['diff-tree', '-r', '-z', '--name-only', '--no-renames', from, to]))
}

/** The paths that any commit of a range changes, even if a later one changes them back. */
async function touchedPaths(git: Git, from: string, to: string): Promise<Set<string>> {
  const input = await git(['rev-list', `${from}..${to}`])
  const options = ['--stdin', '-r', '-z', '--name-only', '--no-renames', '--no-commit-id']
  const touched = fieldsOf(await git(['diff-tree', ...options], { input }))
  return new Set([...(await changedPaths(git, from, to)), ...touched])
}

/** Oldest first. */
async function findCandidates(git: Git, from: string, base: string, tip: string): Promise<Candidate[]> {
  if (from === base) return []
  const paths = [...(await touchedPaths(git, from, tip))].slice(0, MAX_PATHS)
  if (paths.length === 0) return []
  const range = ['--first-parent', '--reverse', '--format=%T', `${from}..${base}`]
  const log = lineOf(await git(['rev-list', ...range, '--', ...paths.map(literal)]))
  const touching = [...log.matchAll(/^commit (\w+)\n(\w+)/gm)].slice(0, MAX_CANDIDATES)
  if (touching.length === 0) return []
  const latest = { commit: base, tree: lineOf(await git(['rev-parse', `${base}^{tree}`])) }
  return [...touching.map(([, commit = '', tree = '']) => ({ commit, tree })), latest]
}

/** The first candidate that merging a commit would not change. Patch ids would be quicker, but ignore indentation. */
async function firstUnchanged(git: Git, candidates: Candidate[], commit: string): Promise<Candidate | undefined> {
  const pairs = candidates.map((candidate) => [candidate.commit, commit])
  const merges = await mergePairs(git, pairs)
  return candidates.find(({ tree }, index) => merges[index]?.tree === tree && merges[index].conflicts.length === 0)
}

async function trialCommit(git: Git, tree: string, ...parents: string[]): Promise<string> {
  return lineOf(await git([...TRIAL_COMMIT, ...parents.flatMap((parent) => ['-p', parent]), tree]))
}

/** What the branch has changed since an absorbed commit, as one commit on top of the base's that absorbed it. */
async function replay(git: Git, { commit, by }: Absorbed, later: string): Promise<string | undefined> {
  const [merge] = await mergePairs(git, [[await trialCommit(git, by.tree, by.commit, commit), later]])
  return merge?.conflicts.length === 0 ? trialCommit(git, merge.tree, by.commit) : undefined
}

/**
 * The branch's last commit whose changes the base has had. Each is judged from the last such one before it: seen from
 * where the branch began, a commit that undoes part of what was squashed looks like no change at all.
 */
async function lastAbsorbed(git: Git, candidates: Candidate[], from: string, base: string, tip: string) {
  const range = ['--first-parent', '--ancestry-path', '--reverse', `--max-count=${MAX_FOLLOWED}`, `${from}..${tip}`]
  const commits = lineOf(await git(['rev-list', ...range])).split('\n')
  const touched = await touchedPaths(git, from, base)

  async function findAbsorber(commit: string, last: Absorbed | undefined): Promise<Candidate | undefined> {
    if (last) {
      const replayed = await replay(git, last, commit)
      return replayed ? firstUnchanged(git, candidates.slice(candidates.indexOf(last.by)), replayed) : undefined
    }
    // This spares the merges for most commits of a branch that was never squashed.
    const paths = await changedPaths(git, from, commit)
    const mayBeAbsorbed = paths.length > 0 && (commit === tip || paths.every((path) => touched.has(path)))
    return mayBeAbsorbed ? firstUnchanged(git, candidates, commit) : undefined
  }

  let last: Absorbed | undefined
  for (const commit of [...commits.filter((each) => each && each !== tip), tip]) {
    const by = await findAbsorber(commit, last)
    if (by) last = { commit, by }
  }
  return last?.commit
}

/** Whether a base has had all of a branch's changes under other commits, as after a squash or a rebase. */
export async function isAbsorbedBy(gitRunner: GitRunner, top: string, base: string, tip: string): Promise<boolean> {
  const from = await ask(gitRunner.at(top), 'merge-base', base, tip)
  const candidates = from ? await findCandidates(gitRunner.at(top), from, base, tip) : []
  if (!from || candidates.length === 0) return false
  return inScratch(gitRunner, top, async (git) => {
    // One process rules out most branches.
    if (!(await firstUnchanged(git, candidates, tip))) return false
    return (await lastAbsorbed(git, candidates, from, base, tip)) === tip
  })
}

/** The commit up to which a base has had a branch under other commits, if the branch has gone on since. */
export async function findSquashPoint(
  gitRunner: GitRunner,
  top: string,
  base: string,
  tip: string,
): Promise<string | undefined> {
  const from = await ask(gitRunner.at(top), 'merge-base', base, tip)
  const candidates = from ? await findCandidates(gitRunner.at(top), from, base, tip) : []
  if (!from || candidates.length === 0) return undefined
  const point = await inScratch(gitRunner, top, (git) => lastAbsorbed(git, candidates, from, base, tip))
  return point === tip ? undefined : point
}

/** A merge in memory of only what a branch has done since its squash point. */
export function tryMergeSince(
  gitRunner: GitRunner,
  top: string,
  base: string,
  point: string,
  tip: string,
): Promise<TrialMerge[]> {
  return inScratch(gitRunner, top, async (git) =>
    mergePairs(git, [[await trialCommit(git, `${base}^{tree}`, base, point), tip]]),
  )
}
