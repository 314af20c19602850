import { head } from '../text.ts'
import type { Workstream } from './batch.ts'
import type { Spec } from './spec.ts'

/** The conflict agent needs the purpose of a spec, not all of it. */
const QUOTED_SPEC_CHARS = 8000

export const BRIEF = [
  'Build the spec below in this folder, which is a git worktree of your own.',
  'Other agents are building other specs beside you, so change only what this one needs.',
  'Do not switch branches, merge or push: when you have finished, your changes are committed and merged for you.',
].join(' ')

const AGAIN = 'This work was begun before, and the folder holds what was done. The spec may have changed. Carry on.'

/** What the agent is sent next. One that `remembers` has the spec in its conversation already. */
export function promptFor({ spec, feedback }: Workstream, { begun, remembers }: Memory): string {
  if (feedback && remembers) return feedback
  const check = spec.verify && `This command must pass on the merged result:\n${spec.verify}`
  return [BRIEF, begun && AGAIN, check, `<spec>\n${spec.body}\n</spec>`, feedback].filter(Boolean).join('\n\n')
}

interface Memory {
  begun: boolean
  remembers: boolean
}

export function repairPrompt(command: string, output: string, base: string): string {
  const lead = `Your work was merged with ${base}, and this command failed on the result, which this folder now holds.`
  return `${lead} Fix the cause.\n\n$ ${command}\n${output}`
}

export const verifyPrompt = (command: string, output: string): string =>
  `This command fails on your work. Fix the cause.\n\n$ ${command}\n${output}`

export function hookPrompt(output: string): string {
  const lead =
    'The git hooks of this repository refused the commit of your work. Fix the cause, and do not bypass them.'
  return `${lead} If they refuse only the message, commit the work yourself with one that they accept.\n\n${output}`
}

export function updatePrompt(files: string[], base: string): string {
  const lead = `I am merging ${base} into this branch, and these files conflict:`
  const how =
    'Settle each conflict so that the work of both sides is kept. Do not abort the merge: it is committed for you.'
  return `${lead}\n${files.map((file) => `- ${file}`).join('\n')}\n\n${how}`
}

export const reviewPrompt = (comment: string): string => `The user reviewed your changes, and said:\n\n${comment}`

export function conflictPrompt(files: string[], base: string, incoming: Spec, merged: Spec[]): string {
  const quote = ({ id, title, body }: Spec) =>
    `<spec id=${JSON.stringify(id)}>\n${head(body || title, QUOTED_SPEC_CHARS)}\n</spec>`
  return [
    `These files conflict:\n${files.map((file) => `- ${file}`).join('\n')}`,
    'To settle one that holds no markers by keeping it as it is, run `git add` on it.',
    `HEAD is ${base}${merged.length > 0 ? ', where these were built:' : '.'}`,
    ...merged.map(quote),
    'The other side is this work:',
    quote(incoming),
  ].join('\n\n')
}
