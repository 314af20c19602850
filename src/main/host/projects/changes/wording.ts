import type { Scope } from '#core/changes/changes.ts'
import type { Restoration } from '#core/contract/changes.ts'
import { count } from '#core/text.ts'
import type { DeepSnapshot } from '../git/nested.ts'
import { MAX_UNTRACKED_FILE_MB } from '../git/snapshot.ts'

/** Enough names to recognise a change by, in one sentence. */
const MAX_NAMED = 20

function listOf(paths: string[]): string {
  const rest = paths.length - MAX_NAMED
  return paths.slice(0, MAX_NAMED).join(', ').toWellFormed() + (rest > 0 ? ` and ${rest} more` : '')
}

/** Names what a snapshot lacks, apart from ignored files. */
export function leftOutRemark({ large, unreadable }: DeepSnapshot): string | undefined {
  const tooLarge = `Untracked files of more than ${MAX_UNTRACKED_FILE_MB} MB are not checkpointed, so they cannot be put back: ${listOf(large)}.`
  const remarks = [...Map.groupBy(unreadable, ({ reason }) => reason)].map(([reason, all]) => {
    const names = listOf(all.map(({ path }) => path).toSorted())
    return `${all.length === 1 ? `The repository in ${names} is` : `The repositories in ${names} are`} not checkpointed. ${reason}`
  })
  return [...(large.length > 0 ? [tooLarge] : []), ...remarks.toSorted()].join(' ') || undefined
}

export const INCOMING_REMARK = 'Changes that came with commits from elsewhere, as in a rebase or a pull, are left out.'

export const changedMeanwhile = (path: string): string =>
  `${path} has changed since you looked at it, so nothing was reverted. Look at it again first.`

const SCOPE_STARTS: Record<Scope, string> = {
  turn: 'before the last turn',
  session: 'before this session',
  uncommitted: 'the last commit',
  branch: 'the start of the branch',
}

/** What the transcript says of files that were put back, and what the agent is told. */
export function describeRestoration(restoration: Restoration, paths: string[]): { notice: string; told: string } {
  const files = count(paths.length, 'file')
  const names = listOf(paths)
  switch (restoration.kind) {
    case 'revert':
      return {
        notice: `Reverted ${names} to ${SCOPE_STARTS[restoration.scope]}.`,
        told: `The user put ${names} back to ${SCOPE_STARTS[restoration.scope]}.`,
      }
    case 'revert-hunk': {
      const change = `the change at line ${restoration.hunk.new.start + 1} of ${names}`
      return { notice: `Reverted ${change}.`, told: `The user took back ${change}.` }
    }
    case 'rewind':
      return {
        notice: `Rewound ${files} to before “${restoration.prompt}”.`,
        told: `The user put these files back as they were before the message “${restoration.prompt}”: ${names}.`,
      }
    case 'undo':
      return {
        notice: `Undone: restored ${files}.`,
        told: `The user undid an earlier revert or rewind of these files: ${names}.`,
      }
  }
}

/** What the transcript says of a conversation that was put back. */
export const describeMemory = (restoration: Restoration): string =>
  restoration.kind === 'rewind'
    ? `The agent no longer remembers “${restoration.prompt}” or anything after it.`
    : 'The agent is back in the conversation that it had before, and does not remember what was said in between.'

export const withUntold = (untold: string[], prompt: string): string =>
  `[${untold.join(' ')} Read these files again before you rely on them.]\n\n${prompt}`
