import { describeProblem } from '#core/workstreams/spec.ts'
import type { Inspection } from '#core/workstreams/view.ts'
import type { SpecsPlace } from '../../workstreams/service.ts'
import { complain, printJson } from '../output.ts'
import type { Owner } from './owner.ts'
import { plainLines, tell } from './terminal.ts'

/** Says why a command cannot go on, and gives its exit code. A script that asked for JSON gets JSON too. */
export async function refuse(error: string, json: boolean): Promise<number> {
  if (json) await printJson({ error })
  return complain(plainLines(error))
}

/** Goes on only with specs that have no problem. */
export async function withSpecs(
  { call }: Owner,
  place: SpecsPlace & { agent?: string },
  json: boolean,
  work: (inspection: Inspection) => Promise<number>,
): Promise<number> {
  const found = await call('inspect', place)
  if (!found.ok) return refuse(found.error, json)
  const { problems, warnings } = found.value
  for (const warning of warnings) tell(`Warning: ${describeProblem(warning)}`)
  if (problems.length > 0) return refuse(['Nothing was started.', ...problems.map(describeProblem)].join('\n'), json)
  return work(found.value)
}
