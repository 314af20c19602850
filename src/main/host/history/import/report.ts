import type { Finding, ImportReport } from '#core/contract/history.ts'

/** A damaged file could give one for each line. Past this many they are only counted. */
const MAX_FINDINGS = 1000

export function emptyReport(): ImportReport {
  return { sessions: [], findings: [], moreFindings: 0, interrupted: false }
}

export function addFinding(report: ImportReport, found: Finding): void {
  if (report.findings.length < MAX_FINDINGS) report.findings.push(found)
  else report.moreFindings++
}
