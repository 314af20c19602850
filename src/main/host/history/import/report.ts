import { z } from 'zod'

/** A damaged file could give one for each line. Past this many they are only counted. */
const MAX_FINDINGS = 1000

/** Something that was not imported as it stood, and why. */
const finding = z.object({ path: z.string(), line: z.number().optional(), message: z.string() })
export type Finding = z.infer<typeof finding>

const importedSession = z.object({
  id: z.string(),
  title: z.string(),
  agent: z.string(),
  folder: z.string(),
  /** Where it was read from. */
  path: z.string(),
  status: z.enum(['created', 'updated', 'unchanged']),
  /** Records that were stored, and those that the session already had. */
  added: z.number(),
  known: z.number(),
  /** A guess that had to be made. It is no failure. */
  note: z.string().optional(),
})
export type ImportedSession = z.infer<typeof importedSession>

/** What `signalbox import --json` prints. These names are public. */
export const importReport = z.object({
  sessions: z.array(importedSession),
  findings: z.array(finding),
  /** How many more findings there were than are listed. */
  moreFindings: z.number(),
  /** It was stopped before its end. */
  interrupted: z.boolean(),
})
export type ImportReport = z.infer<typeof importReport>

export function emptyReport(): ImportReport {
  return { sessions: [], findings: [], moreFindings: 0, interrupted: false }
}

export function addFinding(report: ImportReport, found: Finding): void {
  if (report.findings.length < MAX_FINDINGS) report.findings.push(found)
  else report.moreFindings++
}
