import { describeProblem, type SpecProblem } from '#core/workstreams/spec.ts'
import { complain, FAILURE, printJson } from './output.ts'
import { plainLines, tell } from './terminal.ts'

/** Says why a command cannot go on, and gives its exit code. A script that asked for JSON gets JSON too. */
export async function refuse(error: string, json: boolean, code = FAILURE): Promise<number> {
  if (json) await printJson({ error })
  return complain(plainLines(error), code)
}

export function showWarnings(warnings: SpecProblem[]): void {
  for (const warning of warnings) tell(`Warning: ${describeProblem(warning)}`)
}
