import type {
  AndOr,
  Assignment,
  Command,
  CommandExpansionPart,
  PipelineNode,
  Redirection,
  Statement,
  Word,
} from 'unbash'
import { parseShell } from './parse.ts'
import { hasDrive, resolvePath, type ShellFolders } from './paths.ts'
import { isAssignment } from './variables.ts'

/** Longer lines are never plain. It leaves room for a long commit message. */
const MAX_PLAIN_LENGTH = 100_000
/** Each `cd` that may fail doubles the folders that the next command may run in. */
const MAX_FOLDERS = 16

/** A command whose every word is known before it runs, and which writes no file by redirection. */
export interface PlainCommand {
  words: string[]
  /** What is set for this command alone, each as `NAME=value`. */
  variables: string[]
  /** The words that the shell expands as globs. */
  globs: string[]
  /** Files redirected to its input. */
  inputs: string[]
  /** Where it may run: more than one folder after a `cd` that may have failed. */
  folders: string[]
}

interface Folders {
  onSuccess: string[]
  onFailure: string[]
}

/**
 * The commands of a line made only of plain commands, pipelines, lists and groups. Unlike the guard's walk, which
 * guesses to find danger, this never guesses: its answer lets a line run without a question.
 */
export function readPlainLine(line: string, shell: ShellFolders): PlainCommand[] | undefined {
  if (line.length > MAX_PLAIN_LENGTH || line.includes('\0')) return undefined
  // On Windows the line may go to PowerShell or cmd, where these mean something else.
  if (hasDrive(shell.cwd) && /[\\%(){}@]/.test(line)) return undefined
  const commands: PlainCommand[] = []

  function list(statements: readonly Statement[], start: string[]): Folders | undefined {
    let result: Folders | undefined = { onSuccess: start, onFailure: [] }
    for (const statement of statements) {
      if (!result || statement.background) return undefined
      result = node(statement.command, union(result.onSuccess, result.onFailure))
    }
    return result
  }

  function chain({ commands: links, operators }: AndOr, start: string[]): Folders | undefined {
    let result: Folders = { onSuccess: start, onFailure: [] }
    for (const [index, link] of links.entries()) {
      const isOr = operators[index - 1] === '||'
      const next = node(link, isOr ? result.onFailure : result.onSuccess)
      if (!next) return undefined
      result = {
        onSuccess: union(next.onSuccess, isOr ? result.onSuccess : []),
        onFailure: union(next.onFailure, isOr ? [] : result.onFailure),
      }
    }
    return result
  }

  function node(current: PipelineNode | AndOr, folders: string[]): Folders | undefined {
    if (folders.length > MAX_FOLDERS) return undefined
    const unmoved = { onSuccess: folders, onFailure: folders }
    switch (current.type) {
      case 'AndOr':
        return chain(current, folders)
      case 'BraceGroup':
        return list(current.body.commands, folders)
      case 'Subshell':
        return list(current.body.commands, folders) && unmoved
      case 'Pipeline': {
        // Shells disagree on whether a `cd` in a pipeline outlasts it.
        const stays = (stage: PipelineNode) => node(stage, folders)?.onSuccess.every((to) => folders.includes(to))
        return current.commands.every(stays) ? unmoved : undefined
      }
      case 'Command': {
        const command = plainCommand(current, folders, shell.home)
        if (!command) return undefined
        commands.push(command)
        const [name, target = shell.home, ...extra] = command.words
        if (name !== 'cd') return unmoved
        if (extra.length > 0 || command.globs.length > 0 || /^[-+]/.test(target)) return undefined
        return { onSuccess: folders.map((folder) => resolvePath(folder, target)), onFailure: folders }
      }
      default:
        return undefined
    }
  }

  try {
    const script = parseShell(line)
    return !script.errors?.length && list(script.commands, [resolvePath('/', shell.cwd)]) ? commands : undefined
  } catch {
    // Nested too deeply to parse.
    return undefined
  }
}

function plainCommand(node: Command, folders: string[], home: string): PlainCommand | undefined {
  if (!node.name) return undefined
  const command: PlainCommand = { words: [], variables: [], globs: [], inputs: [], folders }
  for (const assignment of node.prefix.filter((item) => item.type === 'Assignment')) {
    const value = assignedValue(assignment, home)
    if (value === undefined) return undefined
    command.variables.push(`${assignment.name}=${value}`)
  }
  for (const word of [node.name, ...node.args]) {
    if (word.type !== 'Word') return undefined
    const text = literal(word, home)
    if (text === undefined) return undefined
    command.words.push(text)
    if (isGlob(word)) command.globs.push(text)
  }
  for (const redirect of node.redirects) {
    const inputs = inputsOf(redirect, home)
    if (!inputs) return undefined
    command.inputs.push(...inputs)
  }
  return isGlob(node.name) || isAssignment(node.name.value) ? undefined : withoutEnv(command)
}

/** `env A=b program` is `A=b program`, unless the program is the shell's own `cd`. */
function withoutEnv(command: PlainCommand): PlainCommand {
  const { words, variables, globs } = command
  const start = words.findIndex((word, index) => index > 0 && !isAssignment(word))
  const program = words[start] ?? ''
  const isPlain =
    /^\w/.test(program) && program !== 'cd' && !words.slice(0, start + 1).some((word) => globs.includes(word))
  if (words[0] !== 'env' || start < 2 || !isPlain) return command
  return { ...command, words: words.slice(start), variables: [...variables, ...words.slice(1, start)] }
}

function assignedValue({ value, append, index }: Assignment, home: string): string | undefined {
  if (append || index || value.type !== 'Word') return undefined
  // Agents often keep a cache in the project. This stays as it is written, and means the same each time.
  if (/^("?)\$(PWD|\(pwd\))[\w./-]*\1$/.test(value.text)) return value.text.replaceAll('"', '')
  return literal(value, home)
}

function inputsOf(redirect: Redirection, home: string): string[] | undefined {
  if (redirect.descriptor?.type === 'FileDescriptorVariable') return undefined
  if (redirect.type === 'HereDoc')
    return redirect.delimiter?.quoted || !/[$`\\]/.test(redirect.body.text) ? [] : undefined
  const target = redirect.target && !isGlob(redirect.target) ? literal(redirect.target, home) : undefined
  if (target === undefined) return undefined
  if (redirect.type === 'HereString' || target === '/dev/null') return []
  if (redirect.operator === '<') return /^\/dev\/(tcp|udp)\//.test(target) ? undefined : [target]
  return redirect.operator === '>&' && /^[12]$/.test(target) ? [] : undefined
}

/** The text of `$(cat <<'END' … END)`, which is how agents pass a commit message. */
function quotedText({ script }: CommandExpansionPart): string | undefined {
  const [statement, ...others] = script?.commands ?? []
  if (!statement || others.length > 0 || statement.background || script?.errors?.length) return undefined
  const { command } = statement
  if (command.type !== 'Command' || command.name?.text !== 'cat') return undefined
  const [document, ...more] = [...command.prefix, ...command.suffix]
  if (document?.type !== 'HereDoc' || more.length > 0 || document.descriptor || !document.closing) return undefined
  const { body, delimiter } = document
  if (!delimiter || (!delimiter.quoted && /[$`\\]/.test(body.text))) return undefined
  // Some versions of bash end the substitution at a stray `)`, or at a line that only starts with the delimiter.
  const endsEarly = body.text.split('\n').some((line) => line.trimStart().startsWith(delimiter.value))
  const unpaired = body.text.replace(/(?<!\\)\([^()'"`\\\n]*\)/g, '')
  const afterStray = unpaired.includes(')') ? unpaired.slice(unpaired.indexOf(')')) : ''
  return endsEarly || /["`$]/.test(afterStray) ? undefined : body.text.trimEnd()
}

function literal(word: Word, home: string): string | undefined {
  const [only, ...others] = word.parts ?? []
  const [inner, ...more] = only?.type === 'DoubleQuoted' && others.length === 0 ? only.parts : []
  if (inner?.type === 'CommandExpansion' && more.length === 0) return quotedText(inner)

  const isLiteral = (word.parts ?? []).every((part) => {
    if (part.type === 'DoubleQuoted') return part.parts.every((piece) => piece.type === 'Literal')
    if (part.type === 'Glob') return !/[$`]/.test(part.text)
    return part.type === 'Literal' || part.type === 'SingleQuoted'
  })
  // zsh expands `=name` to a program's path, and has expansions of its own that bash takes for text.
  const unquoted = word.parts?.filter((part) => part.type === 'Literal') ?? [word]
  if (!isLiteral || /^=\w/.test(word.text) || unquoted.some((part) => /\$./.test(part.text))) return undefined
  if (!word.text.startsWith('~')) return word.value
  return /^~(\/|$)/.test(word.text) ? home + word.value.slice(1) : undefined
}

function isGlob(word: Word): boolean {
  return word.parts?.some((part) => part.type === 'Glob') ?? false
}

function union(first: string[], second: string[]): string[] {
  return [...new Set([...first, ...second])]
}
