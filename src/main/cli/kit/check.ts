/** The outcome of one check of `signalbox addon test`. These names are public. */
export interface Check {
  name: string
  outcome: 'passed' | 'failed' | 'skipped' | 'updated'
  /** What went wrong, or why it was skipped. */
  detail?: string
}
