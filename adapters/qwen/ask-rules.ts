import type { PermissionRequest, Subject } from '#core/policy/request.ts'
import { holdsWords, partsOf, standsFor } from '../written-rules.ts'

/** The names by which a rule can mean a kind of step, in lower case and without underscores. */
const KINDS: [RegExp, Subject['kind']][] = [
  [/^(?:bash|shell|runshellcommand|monitor)(?:tool)?$/, 'command'],
  [/^(?:edit|editfile|replace|write|writefile|notebookedit)(?:tool)?$/, 'edit'],
  [/^(?:read|readfile|grep|grepsearch|searchfiles|glob|findfiles|listfiles|listdirectory)(?:tool)?$/, 'read'],
  [/^web(?:fetch|search)(?:tool)?$/, 'web'],
]

/** What a step names. A command may name any path or site. */
function namedBy(subject: Subject): string[] {
  switch (subject.kind) {
    case 'command':
      return [`${subject.cwd}/ ${subject.command}`]
    case 'edit':
      return subject.changes.map(({ path }) => path)
    case 'read':
      return subject.paths
    case 'web':
      return [subject.target]
    default:
      return []
  }
}

/** The plain parts of a pattern for paths or sites. What is in brackets or braces can be several things. */
function plainParts(pattern: string): string[] {
  const parts = pattern.replace(/^domain:|^~/, '').split(/\{[^}]*\}|\[[^\]]*\]|[*?/\\]/)
  return parts.filter((part) => !/^\.{0,2}$/.test(part))
}

/**
 * Whether one of the user's ask rules may apply. Qwen Code cannot say, since Signalbox's own rules match every step.
 * This errs towards asking: a step needs only to hold the plain parts of the rule's pattern.
 */
export function mayAskAbout(rule: string, { tool, subject }: PermissionRequest): boolean {
  const { ruleTool, pattern } = partsOf(rule.trim())
  const plainName = (name: string) => name.trim().toLowerCase().replaceAll('_', '')
  const kind = KINDS.find(([names]) => names.test(plainName(ruleTool)))?.[1]
  if (kind === undefined) return standsFor(ruleTool, tool) || plainName(ruleTool) === plainName(tool)
  // Such as `Bash(is_background:true)`, which is about the call's arguments.
  if (kind === subject.kind && /^(?!domain:)\w{2,}:(?![*/])/.test(pattern)) return true
  if (kind === 'command') return subject.kind === 'command' && holdsWords(subject.command, pattern)
  const parts = plainParts(pattern)
  // Qwen Code also holds a command such as `cat .env` to the rules for files and sites.
  if (kind !== subject.kind && subject.kind !== 'command') return false
  return namedBy(subject).some((text) => parts.every((part) => text.includes(part)))
}
