import type { ParsedScript, SyntaxNode } from 'unbash'

/**
 * The walk keeps every value (word, variable, file, stream) as a string in which these two private-use characters
 * stand for the parts it cannot know. They survive quoting, joining and being parsed again, as real text would.
 */
export const UNKNOWN = '\uE000'
export const DOWNLOADED = '\uE001'
/** Unknown, but certainly not empty. */
export const NOT_EMPTY = UNKNOWN + UNKNOWN

/** Something that the line would do, with wrappers, quoting and variables resolved. */
export type Step =
  | { kind: 'command'; program: string; args: string[]; cwd: string }
  | { kind: 'write'; path: string }
  /** Source code given to an interpreter other than a shell. */
  | { kind: 'code'; code: string; input: string }
  | { kind: 'run_download' }
  /** `cd ""`, which succeeds and stays where it is. */
  | { kind: 'empty_cd'; cwd: string }
  /** Processes are started with nothing to end it. */
  | { kind: 'endless_spawn' }

/** A function or script that is running. */
interface Frame {
  name: string
  forks: number
}

/** What one walk shares between all its shells. */
export interface Trace {
  home: string
  /** Whether each value that may be empty is taken to be so. Otherwise it is `UNKNOWN`. */
  assumesEmpty: boolean
  steps: Step[]
  /** What the line has written so far, by absolute path. */
  files: Map<string, string>
  /** The scripts behind `>(…)`, by the path that stands for each. */
  sinks: Map<string, ParsedScript>
  /** Why some of the line could not be read. */
  problem?: 'syntax' | 'size'
  /** Counts work against the walk's limit, and throws once it is spent. */
  spend(cost: number): void
  /** Both give what the code prints. They are here because words, commands and scripts all contain each other. */
  runNode(node: SyntaxNode, scope: Scope, input: string): string
  runText(text: string, scope: Scope, input: string): string
}

/** The state of one shell. */
export interface Scope {
  trace: Trace
  cwd: string
  /** A plain variable is an array of one. `@` holds the arguments. */
  variables: Map<string, string[]>
  functions: Map<string, SyntaxNode>
  aliases: Map<string, string>
  frames: Frame[]
  /** How many processes lie between this shell and the first. */
  forks: number
}

/** Copying a table entry takes about as long as reading this many characters. */
const ENTRY_COST = 10

export function subshell(scope: Scope): Scope {
  scope.trace.spend(ENTRY_COST * (scope.variables.size + scope.functions.size + scope.aliases.size))
  return {
    ...scope,
    variables: new Map(scope.variables),
    functions: new Map(scope.functions),
    aliases: new Map(scope.aliases),
    forks: scope.forks + 1,
  }
}

/** What is left of some values after a change that the walk cannot follow. */
export function obscured(...values: string[]): string {
  return values.some((value) => value.includes(DOWNLOADED)) ? DOWNLOADED : UNKNOWN
}

/** An unknown value that cannot be empty, such as a loop's item. */
export function someValue({ trace }: Scope): string {
  return trace.assumesEmpty ? NOT_EMPTY : UNKNOWN
}

export function fieldsOf(text: string): string[] {
  return text.split(/[ \t\n\0]+/).filter((field) => field !== '')
}

export function quote(word: string): string {
  return `'${word.replaceAll("'", `'\\''`)}'`
}
