import type { Overlap } from '#core/worktrees/overlap.ts'
import type { Git } from '../../projects/git/git.ts'
import type { Checkout, Work } from './checkout.ts'
import { isMerged, type Trials } from './trial-merge.ts'

/** A warning crosses to the window, which names only a few. */
const MAX_LISTED_FILES = 20

/** One session's part in a comparison. */
export interface Side {
  session: string
  checkout: Checkout
  work: Work
  /** The files that are this session's doing. Missing if that cannot be told, and then all count. */
  own?: Set<string>
}

async function comparePair(
  git: Git,
  trials: Trials,
  merged: (side: Side) => Promise<boolean>,
  one: Side,
  other: Side,
): Promise<Overlap | undefined> {
  const isOfBoth = (path: string) => [one, other].every(({ own }) => own?.has(path) ?? true)
  const warn = (files: string[], verdict: Overlap['verdict']): Overlap | undefined =>
    files.length === 0
      ? undefined
      : {
          sessions: [one.session, other.session],
          files: files.slice(0, MAX_LISTED_FILES),
          total: files.length,
          verdict,
        }

  if (one.checkout.top === other.checkout.top) return warn([...one.work.uncommitted].filter(isOfBoth), 'shared')

  // Most pairs have no file in common, and git need not be asked about those.
  if (one.own && ![...one.own].some(isOfBoth)) return undefined

  const changed = await trials.changedByBoth(git, one.work, other.work)
  const files = changed.filter(isOfBoth)
  if (files.length === 0 || ((await merged(one)) && (await merged(other)))) return undefined
  const conflicts = await trials.conflicts(git, one.work, other.work)
  if (!conflicts) return warn(files, 'unknown')
  // A renamed file conflicts under a name that only one side has, so only what is known to be another's is left out.
  const others = new Set(changed.filter((path) => !isOfBoth(path)))
  const theirs = conflicts.filter((path) => !others.has(path))
  return warn(theirs, 'conflict') ?? warn(files, 'clean')
}

/** Compares every two sessions of one repository. */
export async function compareSides(git: Git, trials: Trials, sides: Side[]): Promise<Overlap[]> {
  const found: Overlap[] = []
  const answers = new Map<Side, Promise<boolean>>()

  function merged(side: Side): Promise<boolean> {
    const answer = answers.get(side) ?? isMerged(git, side.work)
    answers.set(side, answer)
    return answer
  }

  for (const [index, one] of sides.entries()) {
    for (const other of sides.slice(index + 1)) {
      const overlap = await comparePair(git, trials, merged, one, other)
      if (overlap) found.push(overlap)
    }
  }
  return found
}
