import { parseShell } from '../parse.ts'
import { baseName, resolvePath, type ShellFolders } from '../paths.ts'
import { type Scope, type Step, type Trace, UNKNOWN } from './scope.ts'
import { runSyntax } from './syntax.ts'

/** Leaves room for a here-document of a megabyte, which is how agents write files. */
export const MAX_LINE_LENGTH = 2_000_000
/** Scripts within scripts. The parser reads the text again at each level, and real lines stay under ten. */
export const MAX_NESTING = 32
/** All the work of one walk, in characters read. It bounds loops, calls and values that double. */
const MAX_WORK = 32_000_000
/** What these take, compared with reading a character. */
const NODE_COST = 100
const PARSE_COST = 4
/** A line with a syntax error is searched for danger up to this length. Errors make the parser slow. */
const MAX_BROKEN_LENGTH = 20_000

export interface Walk {
  steps: Step[]
  /** Why the steps may be incomplete. */
  problem: Trace['problem']
}

/**
 * Resolves a command line into the steps that it would take, without running anything. It never throws. With
 * `assumesEmpty`, they are the steps that it would take if every variable and output that may be empty were so.
 */
export function walk(line: string, folders: ShellFolders, { assumesEmpty = false } = {}): Walk {
  if (line.length > MAX_LINE_LENGTH) return { steps: [], problem: 'size' }
  const trace = startTrace(resolvePath('/', folders.home), assumesEmpty)
  const scope: Scope = {
    trace,
    cwd: resolvePath('/', folders.cwd),
    variables: startVariables(trace.home),
    functions: new Map(),
    aliases: new Map(),
    frames: [],
    forks: 0,
  }
  // Most Linux systems do not set it.
  if (assumesEmpty) scope.variables.delete('TMPDIR')
  try {
    trace.runText(line.replace(/^\uFEFF/, '').replace(/(?<!\\)\r(?=\n|$)/g, ''), scope, UNKNOWN)
  } catch {
    // A limit was reached, or the stack ran out. The steps found until then still count.
    trace.problem ??= 'size'
  }
  return { steps: trace.steps, problem: trace.problem }
}

function startTrace(home: string, assumesEmpty: boolean): Trace {
  let work = 0
  let nesting = 0
  const trace: Trace = {
    home,
    assumesEmpty,
    steps: [],
    files: new Map(),
    sinks: new Map(),
    spend(cost) {
      work += cost
      if (work > MAX_WORK) throw new RangeError('The line takes too much work to follow.')
    },
    runNode(node, scope, input) {
      trace.spend(NODE_COST)
      if (node.type !== 'Script') return runSyntax(node, scope, input)
      const length = node.end - node.pos
      trace.spend(length * PARSE_COST)
      if (node.errors?.length) trace.problem = 'syntax'
      if (node.errors?.length && length > MAX_BROKEN_LENGTH) throw new RangeError('The broken script is too long.')
      if (++nesting > MAX_NESTING) throw new RangeError('The line is nested too deeply.')
      const output = runSyntax(node, scope, input)
      nesting--
      return output
    },
    runText(text, scope, input) {
      trace.spend(text.length)
      const script = parseShell(text)
      if (!script.errors?.length) return trace.runNode(script, scope, input)
      trace.problem = 'syntax'
      // zsh takes `f(){f|f&}`, where bash wants a space after the brace.
      return trace.runNode(parseShell(text.replace(/(\) ?\{)(?=\S)/g, '$1 ')), scope, input)
    },
  }
  return trace
}

function startVariables(home: string): Map<string, string[]> {
  const values = {
    0: '$0',
    HOME: home,
    USER: baseName(home),
    LOGNAME: baseName(home),
    SHELL: '/bin/sh',
    BASH: '/bin/bash',
    IFS: ' ',
    TMPDIR: '/tmp',
    USERPROFILE: home,
    SYSTEMDRIVE: 'C:',
    SYSTEMROOT: '/c/Windows',
    WINDIR: '/c/Windows',
    PROGRAMFILES: '/c/Program Files',
  }
  return new Map(Object.entries(values).map(([name, value]) => [name, [value]]))
}
