// What a rule would have done to the requests of the past.
import { nameOf } from '../shell/command-name.ts'
import { isWithin } from '../shell/paths.ts'
import { oneLine } from '../text.ts'
import type { StepItem } from '../transcript/item.ts'
import { decide, grantsFor, type PolicyScope, pathsOf } from './policy.ts'
import type { Decision, PermissionRequest, Subject } from './request.ts'
import type { Grant } from './rules.ts'
import { CONNECT_TO, summarise } from './summary.ts'

const LISTED = 20
const LISTED_CHARS = 200

/** A request that needed the user or a rule, and how often it ended each way. */
export interface PastRequest {
  subject: Subject
  allowed: number
  denied: number
}

interface Example {
  text: string
  times: number
}

/** The most frequent first, and how many other requests there are. */
export interface Examples {
  first: Example[]
  others: number
}

export interface Evidence {
  /** The questions that the user said yes to, and would not have been asked. */
  saved: number
  passed: Examples
  /** What the user denied, and the rule would have let pass. */
  denied: Examples
}

export interface Suggestion {
  folder: string
  grant: Grant
  evidence: Evidence
}

function subjectOf({ action }: StepItem): Subject | undefined {
  if (action?.kind === 'WebFetchAction') return { kind: 'web', target: action.url }
  const isCommand = action?.kind === 'TerminalAction' || action?.kind === 'ExecuteBashAction'
  return isCommand && !action.is_input ? { kind: 'command', command: action.command } : undefined
}

/** An imported step says only whether it ran. Of our own, one that a mode decided was never a question. */
export function pastRequestOf(step: StepItem, isImported: boolean): PastRequest | undefined {
  const subject = subjectOf(step)
  const counts = isImported || step.decision?.by === 'user' || step.decision?.by === 'rule'
  if (!subject || !counts || step.state === 'interrupted') return undefined
  if (step.state !== 'denied') return { subject, allowed: 1, denied: 0 }
  return isImported || step.decision?.by === 'user' ? { subject, allowed: 0, denied: 1 } : undefined
}

/** A connection that the sandbox asked about is no step, so only its decision tells of it. */
export function pastConnectionOf({ summary, verdict, by }: Decision): PastRequest | undefined {
  if (!summary.startsWith(CONNECT_TO) || (by !== 'user' && by !== 'rule')) return undefined
  const subject: Subject = { kind: 'web', target: summary.slice(CONNECT_TO.length), connection: true }
  return { subject, allowed: Number(verdict === 'allow'), denied: Number(verdict === 'deny') }
}

const requestOf = ({ subject }: PastRequest): PermissionRequest => ({ tool: '', subject })

/** The files may be long gone, so a path is judged by its name. */
export function wouldPass(past: PastRequest, scope: PolicyScope): boolean {
  const inside = new Map<string, string>()
  for (const path of pathsOf(past.subject, scope)) if (isWithin(scope.folder, path)) inside.set(path, path)
  return decide(requestOf(past), { ...scope, mode: 'ask', inside, searchLeaves: false }).verdict === 'allow'
}

/** The narrowest rules that "Always allow" would have offered. One for a destructive command is never suggested. */
export function candidatesFor(past: PastRequest, scope: PolicyScope): Grant[] {
  const narrowest = grantsFor(requestOf(past), scope).flatMap((choices) => choices.slice(0, 1))
  return narrowest.filter((grant) => grant.kind !== 'command' || !nameOf(grant.prefix)?.isDestructive)
}

/** A quick look, which spares most requests the policy's own. */
export function mayConcern(grant: Grant, { subject }: PastRequest): boolean {
  if (subject.kind !== 'command') return grant.kind === subject.kind
  return (
    grant.kind === 'command' && grant.prefix.every((word) => !/^[\w-]+$/.test(word) || subject.command.includes(word))
  )
}

function examplesOf(requests: PastRequest[], outcome: 'allowed' | 'denied'): Examples {
  const found = requests.filter((past) => past[outcome] > 0).sort((a, b) => b[outcome] - a[outcome])
  const first = found
    .slice(0, LISTED)
    .map((past) => ({ text: oneLine(summarise(requestOf(past)), LISTED_CHARS), times: past[outcome] }))
  return { first, others: found.length - first.length }
}

/** `passing` are the requests that pass with a rule, and not without it. */
export function evidenceOf(passing: PastRequest[]): Evidence {
  const saved = passing.reduce((sum, { allowed }) => sum + allowed, 0)
  return { saved, passed: examplesOf(passing, 'allowed'), denied: examplesOf(passing, 'denied') }
}
