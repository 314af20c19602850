import { guardCommand } from '../guard/guard.ts'
import { coverBy, suggestPrefixes } from '../shell/prefixes.ts'
import { pathsReadBy } from '../shell/read-only.ts'
import type { Mode, PermissionRequest, Ruling, Subject } from './request.ts'
import { type Grant, siteOf } from './rules.ts'

/** Editing these makes git or an agent run commands, so `edits` mode does not cover them. */
const RUNS_CODE = /(^|\/)(\.git|\.claude|\.codex|\.gemini|\.opencode|\.husky)(\/|$)|(^|\/)(\.mcp|opencode)\.jsonc?$/i

const READ_ONLY = 'Plan mode is read-only. Describe this step in the plan instead.'

/** Where a session works, and what the user has allowed there for good. */
export interface Place {
  folder: string
  home: string
  grants: readonly Grant[]
}

export interface PolicyContext extends Place {
  mode: Mode
  /** Of the paths that `pathsOf` names, those that really lie in the folder, each with its place there. */
  inside: ReadonlyMap<string, string>
}

type Command = Subject & { kind: 'command' }

const shellPlace = (subject: Command, { folder, home }: Place) => ({ cwd: subject.cwd ?? folder, home })

/** The paths that a step only reads, or `undefined` if it does more. */
function readsOf(subject: Subject, place: Place): string[] | undefined {
  if (subject.kind === 'read') return subject.paths.length > 0 ? subject.paths : undefined
  return subject.kind === 'command' ? pathsReadBy(subject.command, shellPlace(subject, place)) : undefined
}

/** Where a line runs and what else it reads, if the user's rules cover every other command of it. */
function coveredPaths(subject: Command, place: Place): string[] | undefined {
  const prefixes = place.grants.flatMap((grant) => (grant.kind === 'command' ? [grant.prefix] : []))
  const shell = shellPlace(subject, place)
  const reads = prefixes.length > 0 ? coverBy(prefixes, subject.command, shell) : undefined
  return reads && [shell.cwd, ...reads]
}

/** The paths whose real location the policy needs to know. Following links takes the disk, which core lacks. */
export function pathsOf(subject: Subject, place: Place): string[] {
  if (subject.kind === 'edit')
    return subject.changes.flatMap(({ path, moved_to }) => (moved_to ? [path, moved_to] : [path]))
  return readsOf(subject, place) ?? (subject.kind === 'command' ? coveredPaths(subject, place) : undefined) ?? []
}

function editsInside(subject: Subject, context: PolicyContext): boolean {
  const places = subject.kind === 'edit' ? pathsOf(subject, context).map((path) => context.inside.get(path)) : []
  return places.length > 0 && places.every((place) => place !== undefined && !RUNS_CODE.test(place))
}

function isGranted({ subject, tool }: PermissionRequest, context: PolicyContext): boolean {
  const { grants, inside } = context
  switch (subject.kind) {
    case 'command':
      return coveredPaths(subject, context)?.every((path) => inside.has(path)) ?? false
    case 'edit':
      return grants.some(({ kind }) => kind === 'edit') && editsInside(subject, context)
    case 'web':
      return grants.some((grant) => grant.kind === 'web' && grant.site === siteOf(subject))
    case 'tool':
      return grants.some((grant) => grant.kind === 'tool' && grant.tool === tool)
    default:
      return false
  }
}

/** Answers a request. In order: the guard, `plan` mode, the user's rules, the other modes, the user. */
export function decide(request: PermissionRequest, context: PolicyContext): Ruling {
  const { subject, insisted } = request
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
  if (!reads && isGranted(request, context)) return { verdict: 'allow', by: 'rule' }

  const passes =
    context.mode === 'auto' ||
    subject.kind === 'bookkeeping' ||
    reads?.every((path) => context.inside.has(path)) ||
    (context.mode === 'edits' && editsInside(subject, context))
  return passes ? { verdict: 'allow', by: 'mode' } : { verdict: 'ask', by: 'mode' }
}

/** The narrowest grants that could cover a request. Offer them only if `decide` then lets it pass. */
export function grantsFor({ subject, tool }: PermissionRequest, place: Place): Grant[] {
  switch (subject.kind) {
    case 'command': {
      const prefixes = suggestPrefixes(subject.command, shellPlace(subject, place)) ?? []
      return prefixes.map((prefix) => ({ kind: 'command', prefix }))
    }
    case 'edit':
      return [{ kind: 'edit' }]
    case 'web': {
      const site = siteOf(subject)
      return site === undefined ? [] : [{ kind: 'web', site }]
    }
    case 'tool':
      return [{ kind: 'tool', tool }]
    default:
      return []
  }
}
