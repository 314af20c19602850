import { guardCommand } from '../guard/guard.ts'
import { coverBy, suggestRules } from '../shell/prefixes.ts'
import { type Reading, readingOf } from '../shell/read-only.ts'
import type { Search } from '../shell/searches.ts'
import { isConnection, type Mode, type PermissionRequest, type Ruling, type Subject } from './request.ts'
import { allowsSite, type Grant, siteOf } from './rules.ts'

/** Editing these makes git or an agent run commands, or moves an agent to another server, so `edits` mode does not cover them. */
const RUNS_CODE = new RegExp(
  `(^|/)(${[
    '\\.(git|husky|githooks|agents|claude|codex|gemini|opencode|openhands|qwen|kilo|kilocode|copilot)(/|$)',
    '\\.github/(agents|copilot|extensions|hooks|skills)(/|$)',
    '(\\.env|\\.kilocodemodes|(\\.mcp|opencode|kilo|\\.github/(mcp|lsp))\\.jsonc?)$',
  ].join('|')})`,
  'i',
)

const READ_ONLY = 'Plan mode is read-only. Describe this step in the plan instead.'

/** Where a session works, and what the user has allowed there for good. */
export interface PolicyScope {
  folder: string
  home: string
  grants: readonly Grant[]
}

export interface PolicyContext extends PolicyScope {
  mode: Mode
  /** Of the paths that `pathsOf` names, those that really lie in the folder, each with its place there. */
  inside: ReadonlyMap<string, string>
  /** Whether one of the searches that `searchesOf` names follows a link out of the folder. */
  searchLeaves: boolean
  /** The paths in a project that configure the addons' agents. They count as files that run code. */
  configFiles?: readonly string[]
}

type Command = Subject & { kind: 'command' }

const shellFolders = (subject: Command, { folder, home }: PolicyScope) => ({ cwd: subject.cwd ?? folder, home })

/** Typed text may reach any program, in any folder. The guard can stop it, but nothing shows it to be harmless. */
const isWholeCommand = (subject: Subject): subject is Command & { isTyped?: false } =>
  subject.kind === 'command' && !subject.isTyped

/** What a step reads, or `undefined` if it does more. */
function readsOf(subject: Subject, scope: PolicyScope): Reading | undefined {
  if (isWholeCommand(subject)) return readingOf(subject.command, shellFolders(subject, scope))
  const paths = subject.kind === 'read' ? subject.paths : []
  return paths.length > 0 ? { paths, searches: [], network: false } : undefined
}

/** Where a line runs and what else it reads, if the user's rules cover every other command of it. */
function coveredReads(subject: Subject, scope: PolicyScope): Reading | undefined {
  const rules = scope.grants.filter((grant) => grant.kind === 'command')
  if (!isWholeCommand(subject) || rules.length === 0) return undefined
  const shell = shellFolders(subject, scope)
  const reads = coverBy(rules, subject.command, shell)
  return reads && { ...reads, paths: [shell.cwd, ...reads.paths] }
}

/** What must lie in the folder for a step to pass. A read of the network can pass only by a rule. */
function readsToCheck(subject: Subject, scope: PolicyScope): Reading | undefined {
  const reads = readsOf(subject, scope)
  return reads?.network === false ? reads : coveredReads(subject, scope)
}

/** The paths whose real location the policy needs to know. Following links takes the disk, which core lacks. */
export function pathsOf(subject: Subject, scope: PolicyScope): string[] {
  if (subject.kind === 'edit')
    return subject.changes.flatMap(({ path, moved_to }) => (moved_to ? [path, moved_to] : [path]))
  return readsToCheck(subject, scope)?.paths ?? []
}

/** The globs and recursive searches of which the policy needs to know where they lead. */
export function searchesOf(subject: Subject, scope: PolicyScope): Search[] {
  return readsToCheck(subject, scope)?.searches ?? []
}

function readsOnlyInside(reads: Reading | undefined, { inside, searchLeaves }: PolicyContext): boolean {
  return reads !== undefined && !reads.network && !searchLeaves && reads.paths.every((path) => inside.has(path))
}

/** Some file systems ignore case. */
function runsCode(place: string, { configFiles = [] }: PolicyContext): boolean {
  const whole = `/${place.toLowerCase()}/`
  return RUNS_CODE.test(place) || configFiles.some((name) => whole.includes(`/${name.toLowerCase()}/`))
}

function editsInside(subject: Subject, context: PolicyContext): boolean {
  const places = subject.kind === 'edit' ? pathsOf(subject, context).map((path) => context.inside.get(path)) : []
  return places.length > 0 && places.every((place) => place !== undefined && !runsCode(place, context))
}

/** Codex writes the hyphens in the name of an MCP tool as underscores, in some places. */
function isSameTool(one: string, other: string): boolean {
  return one.replaceAll('-', '_') === other.replaceAll('-', '_')
}

function isGranted({ subject, tool }: PermissionRequest, context: PolicyContext): boolean {
  const { grants } = context
  switch (subject.kind) {
    case 'command':
      return readsOnlyInside(coveredReads(subject, context), context)
    case 'edit':
      return grants.some(({ kind }) => kind === 'edit') && editsInside(subject, context)
    case 'web': {
      const site = siteOf(subject)
      return site !== undefined && allowsSite(grants, site)
    }
    case 'tool':
      return grants.some((grant) => grant.kind === 'tool' && isSameTool(grant.tool, tool))
    default:
      return false
  }
}

/** Answers a request. In order: the guard, the agent's own settings, `plan` mode, the user's rules, the other modes, the user. */
export function decide(request: PermissionRequest, context: PolicyContext): Ruling {
  const { subject, insisted } = request
  const guard = subject.kind === 'command' ? guardCommand(subject.command, shellFolders(subject, context)) : undefined
  if (guard?.verdict === 'block') return { verdict: 'deny', by: 'guard', reason: guard.reason }
  if (request.forbidden) return { verdict: 'deny', by: 'rule', reason: request.forbidden }

  const reads = readsOf(subject, context)
  if (context.mode === 'plan') {
    const writes = subject.kind === 'edit' || (subject.kind === 'command' && !reads)
    if (writes) return { verdict: 'deny', by: 'mode', reason: READ_ONLY }
    if (subject.kind === 'tool') {
      return { verdict: 'ask', by: 'guard', reason: 'Plan mode is read-only, and this tool may change things.' }
    }
  }
  if (guard?.verdict === 'ask') return { verdict: 'ask', by: 'guard', reason: guard.reason }
  const isForUser = subject.kind === 'question' || subject.kind === 'form' || subject.kind === 'plan'
  if (insisted || isForUser) return { verdict: 'ask', by: 'mode' }
  const needsRule = !reads || reads.network
  if (needsRule && isGranted(request, context)) return { verdict: 'allow', by: 'rule' }
  // The sandbox is what makes auto safe, so no mode opens it.
  if (isConnection(subject)) return { verdict: 'ask', by: 'mode' }

  const passes =
    context.mode === 'auto' ||
    subject.kind === 'bookkeeping' ||
    readsOnlyInside(reads, context) ||
    (context.mode === 'edits' && editsInside(subject, context))
  return passes ? { verdict: 'allow', by: 'mode' } : { verdict: 'ask', by: 'mode' }
}

/**
 * The grants that could cover a request: for each that it needs, the narrowest and then the wider ones that the user
 * may choose instead. Offer them only if `decide` then lets it pass.
 */
export function grantsFor({ subject, tool }: PermissionRequest, scope: PolicyScope): Grant[][] {
  switch (subject.kind) {
    case 'command': {
      if (subject.isTyped) return []
      const choices = suggestRules(subject.command, shellFolders(subject, scope)) ?? []
      return choices.map((rules) => rules.map((rule) => ({ kind: 'command', ...rule })))
    }
    case 'edit':
      return [[{ kind: 'edit' }]]
    case 'web': {
      const site = siteOf(subject)
      return site === undefined ? [] : [[{ kind: 'web', site }]]
    }
    case 'tool':
      return [[{ kind: 'tool', tool }]]
    default:
      return []
  }
}
