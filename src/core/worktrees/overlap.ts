import { count } from '../text.ts'

/** A sentence names this many files, and counts the rest. */
const NAMED_FILES = 3

/** Two sessions of one repository that change the same files. */
export interface Overlap {
  sessions: [string, string]
  /** From the repository's top. With a conflict, only those that conflict. The first of them, if there are many. */
  files: string[]
  total: number
  /** `shared`: they work in one checkout, so there is nothing to merge. `unknown`: git could not try the merge. */
  verdict: 'conflict' | 'clean' | 'shared' | 'unknown'
}

export const OUTLOOKS: Record<Overlap['verdict'], string> = {
  conflict: 'The two would conflict.',
  clean: 'So far the two would merge cleanly.',
  shared: 'They share one checkout, so either can overwrite the other.',
  unknown: 'Git could not tell whether they would conflict: that takes git 2.39 or later.',
}

export function nameFiles({ files, total }: Pick<Overlap, 'files' | 'total'>): string {
  const named = files.slice(0, NAMED_FILES)
  const rest = total > named.length ? [count(total - named.length, 'more file')] : []
  return new Intl.ListFormat('en-GB').format([...named, ...rest])
}

/** The same for as long as the warning says the same. */
export const overlapKey = ({ sessions, files, verdict }: Overlap): string => JSON.stringify([sessions, files, verdict])

export function describeOverlap(overlap: Overlap, nameOf: (session: string) => string): string {
  const [one, other] = overlap.sessions.map(nameOf)
  return `“${one}” and “${other}” both change ${nameFiles(overlap)}. ${OUTLOOKS[overlap.verdict]}`
}
