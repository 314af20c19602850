import { BoundedMap } from '#core/bounded-map.ts'
import { fieldsOf, type Git, lineOf } from '../../projects/git/git.ts'
import type { Work } from './checkout.ts'

/** Enough for ninety sessions that all change one file. */
const REMEMBERED_ANSWERS = 10_000

/** Asks git how two lines of work relate. Commits never change, so each question is asked once. */
export interface Trials {
  /** The files that both have changed since they parted. */
  changedByBoth(git: Git, one: Work, other: Work): Promise<string[]>
  /** The files on which a merge would stop, or nothing if this git cannot try one. */
  conflicts(git: Git, one: Work, other: Work): Promise<string[] | undefined>
}

export function createTrials(): Trials {
  const answers = new BoundedMap<string, Buffer>(REMEMBERED_ANSWERS)

  async function ask(git: Git, args: string[], input = ''): Promise<Buffer> {
    const question = [...args, input].join(' ')
    const answer = answers.get(question) ?? (await git(args, { input }))
    answers.set(question, answer)
    return answer
  }

  const changed = async (git: Git, from: string, to: string) =>
    fieldsOf(await ask(git, ['diff-tree', '-r', '-z', '--name-only', '--no-renames', from, to]))

  return {
    async changedByBoth(git: Git, one: Work, other: Work): Promise<string[]> {
      if (!one.head || !one.commit || !other.head || !other.commit) return []
      const base =
        one.head === other.head
          ? one.head
          : await ask(git, ['merge-base', one.head, other.head]).then(lineOf, () => undefined)
      if (base === undefined || base === one.commit || base === other.commit) return []
      const theirs = new Set(await changed(git, base, other.commit))
      return (await changed(git, base, one.commit)).filter((path) => theirs.has(path))
    },

    async conflicts(git: Git, one: Work, other: Work): Promise<string[] | undefined> {
      // With --stdin a conflict is an answer, and not an exit code.
      const args = ['merge-tree', '--write-tree', '--stdin', '--name-only', '--no-messages']
      const answer = await ask(git, args, `${one.commit} ${other.commit}\n`).catch(() => undefined)
      const afterStatusAndTree = answer && fieldsOf(answer).slice(2)
      return afterStatusAndTree?.filter(Boolean)
    },
  }
}

/** Whether a checkout holds nothing that is not on another branch too. */
export async function isMerged(git: Git, { head, uncommitted }: Work): Promise<boolean> {
  if (head === undefined || uncommitted.size > 0) return false
  const branches = await git(['for-each-ref', '--count=2', '--format=%(refname)', `--contains=${head}`, 'refs/heads'])
  return lineOf(branches).includes('\n')
}
