import { head } from '../text.ts'

/** A review with more is noise, and each is a box in the diff. The reviewer's session has them all. */
export const MAX_FINDINGS = 100
const FINDING_CHARS = 4000
const PATH_CHARS = 1000
/** A longer line is generated, and its finding is shown above the file. */
const CODE_CHARS = 2000

export const OPINION_STATES = ['working', 'done', 'failed', 'stopped'] as const

/** The latest review of a session's changes by another agent. */
export interface Opinion {
  agent: string
  state: (typeof OPINION_STATES)[number]
  /** The reviewer's own session, once it has one. */
  reviewer?: string
  /** The reviewer's summary, or why it failed. */
  message?: string
  /** How many findings it gave. */
  found?: number
}

/** What a reviewer says about one place. */
export interface Finding {
  id: string
  agent: string
  /** From the session's folder. Empty if it is about the work as a whole. */
  path: string
  /** In the new file. Missing if it is about the file as a whole. */
  line?: number
  /** That line as the reviewer saw it. Missing if the changes have no such line. */
  code?: string
  text: string
}

/** A finding as a model wrote it. */
export interface Reported {
  path: string
  line: number | null
  text: string
}

/** What a reviewer was shown. */
export interface Reviewed {
  folder: string
  /** By the path of each changed file, its new text if it has one. */
  files: ReadonlyMap<string, string | undefined>
}

/** Models also write a path in full, with a diff's `b/`, with backslashes or with its line. */
function changedPathOf(written: string, { folder, files }: Reviewed): string {
  if (files.has(written)) return written
  const slashed = written.trim().replaceAll('\\', '/')
  const top = `${folder.replaceAll('\\', '/')}/`
  const relative = slashed.startsWith(top) ? slashed.slice(top.length) : slashed.replace(/^\.\//, '')
  const spellings = [relative, relative.replace(/^[ab]\//, ''), relative.replace(/(:\d+)+$/, '')]
  return spellings.find((path) => files.has(path)) ?? head(relative, PATH_CHARS)
}

/** Finds each one's line in the changes. One that has none there is kept as it was said. */
export function placeFindings(reported: Reported[], reviewed: Reviewed): Omit<Finding, 'id' | 'agent'>[] {
  const said = reported.filter(({ text }) => text.trim() !== '')
  return said.slice(0, MAX_FINDINGS).map((each) => {
    const path = changedPathOf(each.path, reviewed)
    const line = each.line !== null && Number.isSafeInteger(each.line) && each.line > 0 ? each.line : undefined
    const code = line === undefined ? undefined : reviewed.files.get(path)?.split(/\r?\n/)[line - 1]
    return { path, line, code: code && head(code, CODE_CHARS), text: head(each.text.trim(), FINDING_CHARS) }
  })
}
