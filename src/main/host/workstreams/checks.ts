import type { Batch, Workstream } from '#core/workstreams/batch.ts'
import type { Spec } from '#core/workstreams/spec.ts'
import type { Command } from './command.ts'
import type { Step } from './step.ts'

/** The workstreams that a spec depends on, directly or through others. */
export function builtOn({ workstreams }: Batch, { dependsOn }: Spec): Workstream[] {
  const ids = new Set(dependsOn)
  // A batch lists each after those that it depends on.
  for (const { spec } of workstreams.toReversed()) if (ids.has(spec.id)) for (const id of spec.dependsOn) ids.add(id)
  return workstreams.filter(({ spec }) => ids.has(spec.id))
}

/** What a workstream's result must pass: its own check, the project's, and those of the `earlier` work in it. Each runs once. */
export function checksOf(step: Step, folder: string, ofProject: string, earlier: Workstream[]): Command[] {
  const ofSpec = ({ spec }: Workstream) => ({ line: spec.verify, purpose: `The check that ${spec.file} asks for` })
  const asked = [
    ofSpec(step.workstream()),
    { line: ofProject, purpose: 'This repository’s check' },
    ...earlier.map(ofSpec),
  ]
  const checks = new Map<string, Command>()
  for (const { line, purpose } of asked) {
    if (line && !checks.has(line)) checks.set(line, { kind: 'Verify', line, folder, purpose })
  }
  return [...checks.values()]
}
