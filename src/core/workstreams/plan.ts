import { linkSpecs } from './link-specs.ts'
import type { Spec, SpecProblem } from './spec.ts'

export const PLAN_STEPS = ['propose', 'review'] as const
export type PlanStep = (typeof PLAN_STEPS)[number]

/** A spec's place in a plan. A list of these is in the order in which the workstreams start. */
export type Placement = Pick<Spec, 'id' | 'dependsOn'>

export interface Advice {
  kind: 'overlap' | 'split' | 'join'
  specs: string[]
  reason: string
}

export const ADVICE_WORDS: Record<Advice['kind'], string> = { overlap: 'Overlap', split: 'Split', join: 'Join' }

export interface Proposal {
  workstreams: (Placement & { reason: string })[]
  advice: Advice[]
}

export interface SpecReview {
  ready: boolean
  summary: string
  openQuestions: string[]
}

export interface Answered<Answer> {
  state: 'answered'
  answer: Answer
  /** Of the specs as the agent read them. */
  digest: string
  /** They have been edited since. */
  outdated?: boolean
}

/** One question to an agent. */
export type Call<Answer> = { session?: string } & (
  | { state: 'queued' | 'working' }
  | { state: 'failed'; error: string }
  | Answered<Answer>
)

/** What agents have said about one specs folder. */
export interface PlanView {
  specsFolder: string
  running: boolean
  /** Missing once it is accepted or discarded. */
  proposal?: Call<Proposal>
  reviews: (Call<SpecReview> & { id: string })[]
}

/**
 * The specs as a plan would have them. Those that it does not name come last, as they are.
 * Whatever its order, each comes after the ones that it depends on.
 */
export function arrange(specs: Spec[], plan: Placement[]): { specs: Spec[]; problems: SpecProblem[] } {
  const places = new Map(plan.map(({ id, dependsOn }, at) => [id, { at, dependsOn }]))
  const rank = ({ id }: Spec) => places.get(id)?.at ?? plan.length
  const planned = specs.map((spec) => ({ ...spec, dependsOn: (places.get(spec.id) ?? spec).dependsOn }))
  return linkSpecs(planned.sort((a, b) => rank(a) - rank(b)))
}

export const sameIds = (some: string[], others: string[]): boolean =>
  some.length === others.length && some.every((id) => others.includes(id))
