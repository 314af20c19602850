import { z } from 'zod'
import type { PermissionRequest } from '#core/policy/request.ts'
import type { ShellFolders } from '#core/shell/paths.ts'
import { type PlainCommand, readPlainLine } from '#core/shell/plain-line.ts'
import { readingExcept } from '#core/shell/read-only.ts'
import { listOf } from '../lenient.ts'
import { holdsWords, partsOf, standsFor } from '../written-rules.ts'
import type { Control } from './control.ts'

/** A rule of the user's Claude settings, such as `Bash(git push:*)`. */
export interface OwnRule {
  behavior: string
  rule: string
}

const ruleList = z.object({ state: z.object({ rules: listOf(z.object({ behavior: z.string(), rule: z.string() })) }) })

/** The tool whose rules hold for another. */
const RULED_BY = new Map([
  ['Monitor', 'Bash'],
  ['Write', 'Edit'],
  ['MultiEdit', 'Edit'],
  ['NotebookEdit', 'Edit'],
])

/** Fetched each time, as they can be edited at any moment. It returns `undefined` if Claude does not list them. */
export function listOwnRules(control: Control): Promise<OwnRule[] | undefined> {
  return new Promise((resolve) => {
    control.request({ subtype: 'list_permission_rules' }, (reply) => {
      resolve(reply.ok ? ruleList.safeParse(reply.value).data?.state.rules : undefined)
    })
  })
}

function namesTool(ruleTool: string, tool: string): boolean {
  return ruleTool === RULED_BY.get(tool) || standsFor(ruleTool, tool)
}

/**
 * Whether a rule may apply to a step. Only Claude knows for sure, and it does not say. A rule for commands resembles any
 * command that holds all of its words, and any other rule every use of its tool.
 */
export function resembles({ rule }: OwnRule, { tool, subject }: PermissionRequest): boolean {
  const { ruleTool, pattern } = partsOf(rule)
  if (!namesTool(ruleTool, tool)) return false
  if (subject.kind === 'web' && pattern.startsWith('domain:')) {
    return subject.target.includes(pattern.replace(/^domain:\*?/, ''))
  }
  return subject.kind !== 'command' || holdsWords(subject.command, pattern)
}

/** `git log:*` and `git log *` fit that command with any arguments. Elsewhere a star stands for any text. */
function fitsPattern(command: string, pattern: string): boolean {
  const [first = '', ...others] = pattern
    .replace(/["'\\]/g, '')
    .replace(/:\*$/, ' *')
    .split('*')
  const text = `${command.replace(/["'\\]/g, '')} `
  if (others.length === 0) return first === '' || text === `${first} `
  return text.startsWith(first) && others.every((part) => text.includes(part, first.length))
}

/**
 * Whether the user's allow rules cover a step. This must not guess widely, as `resembles` does: what is left to Claude
 * can also be passed by its sandbox or by a hook. So each command of a line has to fit a rule, or only read.
 */
export function areAllowing(rules: OwnRule[], request: PermissionRequest, folders: ShellFolders): boolean {
  const { tool, subject } = request
  const allowing = rules.filter(({ behavior }) => behavior === 'allow')
  if (subject.kind !== 'command') return allowing.some((rule) => resembles(rule, request))

  const forCommands = allowing.map(({ rule }) => partsOf(rule)).filter(({ ruleTool }) => namesTool(ruleTool, tool))
  const fits = (command: string) => forCommands.some(({ pattern }) => fitsPattern(command, pattern))
  const isAllowed = ({ words, variables }: PlainCommand) =>
    fits(words.join(' ')) || fits([...variables, ...words].join(' '))
  const commands = readPlainLine(subject.command, folders)
  if (!commands) return fits(subject.command.trim())
  return commands.some(isAllowed) && readingExcept(isAllowed, subject.command, folders) !== undefined
}
