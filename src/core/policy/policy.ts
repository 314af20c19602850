import { guardCommand } from '../guard/guard.ts'
import { pathsReadBy } from '../shell/read-only.ts'
import type { Mode, PermissionRequest, Ruling, Subject } from './request.ts'

/** Editing these makes git or an agent run commands, so `edits` mode does not cover them. */
const RUNS_CODE = /(^|\/)(\.git|\.claude|\.codex|\.gemini|\.opencode|\.husky)(\/|$)|(^|\/)(\.mcp|opencode)\.jsonc?$/i

const READ_ONLY = 'Plan mode is read-only. Describe this step in the plan instead.'

export interface Place {
  folder: string
  home: string
}

export interface PolicyContext extends Place {
  mode: Mode
  /** Of the paths that `pathsOf` names, those that really lie in the folder, each with its place there. */
  inside: ReadonlyMap<string, string>
}

function shellPlace(subject: Subject & { kind: 'command' }, { folder, home }: Place) {
  return { cwd: subject.cwd ?? folder, home }
}

/** The paths that a step only reads, or `undefined` if it does more. */
function readsOf(subject: Subject, place: Place): string[] | undefined {
  if (subject.kind === 'read') return subject.paths
  return subject.kind === 'command' ? pathsReadBy(subject.command, shellPlace(subject, place)) : undefined
}

/** The paths whose real location the policy needs to know. Following links takes the disk, which core lacks. */
export function pathsOf(subject: Subject, place: Place): string[] {
  if (subject.kind !== 'edit') return readsOf(subject, place) ?? []
  return subject.changes.flatMap(({ path, moved_to }) => (moved_to ? [path, moved_to] : [path]))
}

function editsInside(subject: Subject, context: PolicyContext): boolean {
  const places = subject.kind === 'edit' ? pathsOf(subject, context).map((path) => context.inside.get(path)) : []
  return places.length > 0 && places.every((place) => place !== undefined && !RUNS_CODE.test(place))
}

/** Answers a request. In order: the guard, `plan` mode, the other modes, the user. */
export function decide({ subject, insisted }: PermissionRequest, context: PolicyContext): Ruling {
  const guard = subject.kind === 'command' ? guardCommand(subject.command, shellPlace(subject, context)) : undefined
  if (guard?.verdict === 'block') return { verdict: 'deny', by: 'guard', reason: guard.reason }

  const reads = readsOf(subject, context)
  if (context.mode === 'plan') {
    const writes = subject.kind === 'edit' || (subject.kind === 'command' && !reads)
    if (writes) return { verdict: 'deny', by: 'mode', reason: READ_ONLY }
    if (subject.kind === 'tool') {
      return { verdict: 'ask', by: 'guard', reason: 'Plan mode is read-only, and this tool may change things.' }
    }
  }
  if (guard?.verdict === 'ask') return { verdict: 'ask', by: 'guard', reason: guard.reason }
  if (insisted || subject.kind === 'question' || subject.kind === 'plan') return { verdict: 'ask', by: 'mode' }

  const passes =
    context.mode === 'auto' ||
    subject.kind === 'bookkeeping' ||
    reads?.every((path) => context.inside.has(path)) ||
    (context.mode === 'edits' && editsInside(subject, context))
  return passes ? { verdict: 'allow', by: 'mode' } : { verdict: 'ask', by: 'mode' }
}
