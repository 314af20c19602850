import type { Workstream } from '#core/workstreams/batch.ts'
import type { Command } from './command.ts'
import type { Step } from './step.ts'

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
