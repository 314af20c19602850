import type { Grant } from '../policy/rules.ts'

/** Something that the sandbox did not let a process do. */
export interface Refusal {
  kind: 'read' | 'write' | 'connect'
  /** The path, or the site. */
  target: string
  /** The rule that would let it pass. Some paths can have none, such as git's hooks. */
  grant?: Grant
}

const DOING: Record<Refusal['kind'], string> = { read: 'reading', write: 'writing to', connect: 'a connection to' }

export function describeRefusal({ kind, target }: Refusal): string {
  return `The sandbox refused ${DOING[kind]} ${target}.`
}

/** Stands for the tool in the questions that the sandbox itself asks. */
export const SANDBOX_TOOL = 'Sandbox'
