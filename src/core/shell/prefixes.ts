import { isFlag, isGroup, isTaskName, nameOf } from './command-name.ts'
import type { ShellFolders } from './paths.ts'
import { type PlainCommand, readPlainLine } from './plain-line.ts'
import { type Reading, readBy, readingExcept } from './read-only.ts'
import { isAssignment, isHarmless } from './variables.ts'

/** Without a task these build or install, and their flags only say how. */
const HAS_DEFAULT_TASK = /^(make|just|rake|yarn)$/
/** A wider rule has at most this many words after its program. Longer ones differ too little to be worth a choice. */
const MAX_WIDER_WORDS = 2
/** More would not be read before the button is pressed. */
const MAX_RULES_FOR_LINE = 20

/** Allows commands that start with some words. */
export interface CommandRule {
  /** Variables that are set for the command come first, as `NAME=value`, unless they are harmless. */
  prefix: string[]
  /** The user chose to allow whatever follows. Otherwise the words must say what the program is asked to do. */
  wide?: true
}

/**
 * The rules that would let this line pass next time: for each command that needs one, the narrowest and then ever
 * wider ones. Undefined when no rule should be offered. Commands that only read files need none.
 */
export function suggestRules(line: string, folders: ShellFolders): CommandRule[][] | undefined {
  const commands = readPlainLine(line, folders)
  if (!commands) return undefined
  const suggested = new Map<string, CommandRule[]>()
  for (const command of commands) {
    if (readBy(command, folders)?.network === false) continue
    const rules = rulesFor(command)
    if (!rules) return undefined
    suggested.set(JSON.stringify(rules[0]), rules)
    if (suggested.size > MAX_RULES_FOR_LINE) return undefined
  }
  const choices = [...suggested.values()]
  const narrowest = choices.flatMap((rules) => rules.slice(0, 1))
  return coverBy(narrowest, line, folders) && choices
}

/**
 * Like `readingOf`, but commands that a rule covers count too. Returns what is read by the remaining commands, by `cd`
 * and by redirections; undefined if any command is not covered.
 */
export function coverBy(rules: readonly CommandRule[], line: string, folders: ShellFolders): Reading | undefined {
  return readingExcept((command) => rules.some((rule) => covers(rule, command)), line, folders)
}

const variablesOf = ({ variables }: PlainCommand) => variables.filter((variable) => !isHarmless(variable))

function rulesFor(command: PlainCommand): CommandRule[] | undefined {
  const name = nameOf(command.words)
  if (!name) return undefined
  const prefixOf = (length: number) => [...variablesOf(command), ...command.words.slice(0, length)]
  const rules: CommandRule[] = [{ prefix: prefixOf(name.action) }]
  // No shorter rule is offered for a bare program that we do not know, or for a destructive command.
  const isExact = name.isDestructive || !covers({ prefix: prefixOf(name.action) }, withAnotherArgument(command))
  const longest = Math.min(isExact ? name.action : name.action - 1, name.program + MAX_WIDER_WORDS)
  for (let length = longest; length >= name.program; length--) {
    const rule: CommandRule = { prefix: prefixOf(length), wide: true }
    if (command.words.slice(name.program, length).every(isTaskName) && covers(rule, command)) rules.push(rule)
  }
  return rules
}

const withAnotherArgument = (command: PlainCommand) => ({ ...command, words: [...command.words, './file'] })

function covers({ prefix, wide }: CommandRule, command: PlainCommand): boolean {
  const variables = variablesOf(command)
  const all = [...variables, ...command.words]
  const own = prefix.slice(variables.length)
  if (own.length === 0 || isAssignment(own[0] ?? '') || !prefix.every((word, index) => word === all[index]))
    return false
  const more = command.words.slice(own.length)
  if (more.length === 0) return true

  const name = nameOf(command.words)
  if (!name) return false
  // `rm -rf dist` must not allow `rm -rf dist src`, nor `git push` or a wide `git` allow `git push --force`.
  if (name.isDestructive) return wide === true && nameOf([...own, './file'])?.isDestructive === true
  if (wide || own.length >= name.action) return true
  // `rails` must not allow `rails db:drop`, nor `make test` allow `make test -j4 deploy`.
  if (own.length <= name.program) return HAS_DEFAULT_TASK.test(own.join(' ')) && more.every(isFlag)
  return !more.some(isTaskName) && !isGroup(own.at(-1) ?? '')
}
