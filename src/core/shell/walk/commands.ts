import { flagValues, hasFlag, names, readOptions } from '../options.ts'
import { programName, resolvePath } from '../paths.ts'
import { enter, runBuiltin, splitAssignment } from './builtins.ts'
import { isStdin, readFile, writtenTo } from './files.ts'
import { runFind, runXargs } from './find.ts'
import { commandsInCode } from './inline-code.ts'
import { type Language, languageOf, SHELLS } from './languages.ts'
import { hasBranch } from './loops.ts'
import { outputOf } from './output.ts'
import { DOWNLOADED, fieldsOf, type Scope, subshell, UNKNOWN } from './scope.ts'
import { commandsInWindowsLine, WINDOWS_SHELLS } from './windows.ts'
import { unwrap } from './wrappers.ts'

/** Judging one argument takes about as long as reading this many characters. */
const WORD_COST = 100
const SSH_VALUED = '-b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w'
const PACKAGE_RUNNERS = names('npx bunx pnpx shx')

/** Follows one command whose words are expanded, and returns what it prints. */
export function runCommand(words: string[], scope: Scope, input: string): string {
  const { trace } = scope
  const [name, ...args] = words
  if (name === undefined) return ''
  trace.spend(words.reduce((cost, word) => cost + WORD_COST + word.length + scope.cwd.length, 0))
  if (name.startsWith(DOWNLOADED)) trace.steps.push({ kind: 'run_download' })

  const body = scope.functions.get(name)
  if (body) {
    const canStop = () => args.length > 0 && hasBranch(body)
    return call({ name, canStop, run: () => trace.runNode(body, scope, input) }, args, scope)
  }
  if (name.includes('/') && writtenTo(name, scope) !== undefined) return runFile(name, args, subshell(scope), input)

  const program = programName(name)
  // `$0` where no script is running: the line means to start itself.
  if (/^[$%]0$/.test(program) && scope.forks > 0) trace.steps.push({ kind: 'endless_spawn' })
  trace.steps.push({ kind: 'command', program, args, cwd: scope.cwd })
  return (
    runBuiltin(program, args, scope, input) ??
    runInner(program, args, scope, input) ??
    outputOf(program, args, scope, input)
  )
}

/** Follows a program that runs other commands; undefined for one that does not. */
function runInner(program: string, args: string[], scope: Scope, input: string): string | undefined {
  const { trace } = scope
  const run = (words: string[], own = input) => runCommand(words, scope, own)
  const wrapped = unwrap(program, args)
  if (wrapped) {
    const inner = program === 'builtin' || program === 'command' ? scope : subshell(scope)
    for (const [name, value] of wrapped.assignments.map(splitAssignment)) inner.variables.set(name, [value])
    if (wrapped.folder !== undefined) inner.cwd = enter(scope.cwd, wrapped.folder)
    // A wrapper runs the program, not a function of the same name.
    const words = wrapped.words.map((word, at) => (at === 0 && scope.functions.has(word) ? `/bin/${word}` : word))
    return runCommand(words, inner, input)
  }
  if (SHELLS.has(program)) return runShell(args, subshell(scope), input)
  if (PACKAGE_RUNNERS.has(program)) return run(readOptions(args, '-p --package', 'leading').operands)
  const language = languageOf(program)
  if (language) return runInterpreter(language, args, scope, input)
  if (WINDOWS_SHELLS.has(program)) {
    const inner = subshell(scope)
    const commands = commandsInWindowsLine(args, input, scope)
    return commands.reduce((piped, words) => runCommand(words, inner, piped), input)
  }
  switch (program) {
    case 'source':
    case '.':
      return runFile(args[0] ?? UNKNOWN, args.slice(1), scope, input)
    case 'su':
    case 'runuser':
    case 'sg':
    case 'script': {
      const options = readOptions(args, '-c -s -u -g --command --shell')
      const [line] = flagValues(options, '-c --command')
      if (line !== undefined) return run(['sh', '-c', line])
      return run(hasFlag(options, '-u') ? options.operands : ['sh'])
    }
    case 'watch':
      return run(['sh', '-c', readOptions(args, '-n --interval', 'leading').operands.join(' ')])
    case 'at':
    case 'batch':
      return run(['sh'])
    case 'ssh': {
      const afterHost = readOptions(args, SSH_VALUED, 'leading').operands.slice(1)
      const line = readOptions(afterHost, SSH_VALUED, 'leading').operands.join(' ')
      return runShell(line === '' ? [] : ['-c', line], { ...subshell(scope), cwd: trace.home }, input)
    }
    case 'awk':
    case 'gawk':
    case 'mawk':
      return runCode(readOptions(args, '-F -v -f', 'leading').operands[0] ?? '', scope, input)
    case 'find':
    case 'gfind':
      return runFind(args, scope, run)
    case 'xargs':
    case 'parallel':
      return runXargs(program, args, input, scope, (words) => run(words, ''))
    default:
      return undefined
  }
}

function runShell(args: string[], scope: Scope, input: string): string {
  const dashed = args.map((arg) => (/^\+[a-z]$/i.test(arg) ? `-${arg.slice(1)}` : arg))
  const options = readOptions(dashed, '-o -O --rcfile --init-file', 'leading')
  const [first, ...rest] = options.operands
  if (hasFlag(options, '-n --version --help')) return UNKNOWN
  if (hasFlag(options, '-c --command')) {
    if (rest[0] !== undefined) scope.variables.set('0', [rest[0]])
    scope.variables.set('@', rest.slice(1))
    return scope.trace.runText(first ?? '', scope, input)
  }
  if (first !== undefined && !hasFlag(options, '-s')) return runFile(first, rest, scope, input)
  scope.variables.set('@', options.operands)
  return scope.trace.runText(input, scope, UNKNOWN)
}

/** Runs a script. Only one that the line itself wrote has any content to follow. */
function runFile(file: string, args: string[], scope: Scope, input: string): string {
  const text = readFile(file, scope, input)
  if (text === UNKNOWN) return UNKNOWN
  const interpreter = fieldsOf(/^#!(.*)/.exec(text)?.[1] ?? '').findLast((word) => !word.startsWith('-'))
  if (interpreter !== undefined && !SHELLS.has(programName(interpreter))) return runCode(text, scope, input)
  const path = resolvePath(scope.cwd, file)
  scope.variables.set('0', [path])
  const run = () => scope.trace.runText(text, scope, isStdin(file) ? UNKNOWN : input)
  const canStop = () => /\b(if|case)\b|&&|\|\|/.test(text)
  return isStdin(file) ? run() : call({ name: path, canStop, run }, args, scope)
}

interface Routine {
  name: string
  /** Whether it has a condition that could end a recursion. */
  canStop(): boolean
  run(): string
}

/** Runs a function or script unless it is running already. One that forks itself and cannot stop is a fork bomb. */
function call({ name, canStop, run }: Routine, args: string[], scope: Scope): string {
  const running = scope.frames.find((frame) => frame.name === name)
  if (running) {
    if (scope.forks > running.forks && !canStop()) scope.trace.steps.push({ kind: 'endless_spawn' })
    return UNKNOWN
  }
  const { frames } = scope
  const outerArgs = scope.variables.get('@') ?? [UNKNOWN]
  scope.frames = [...frames, { name, forks: scope.forks }]
  scope.variables.set('@', args)
  const output = run()
  scope.frames = frames
  scope.variables.set('@', outerArgs)
  return output
}

function runInterpreter(language: Language, args: string[], scope: Scope, input: string): string {
  // `node -pe CODE` is two flags, and `deno run` or `bun run` is the same as none.
  const own = args.map((arg) => (arg === '-pe' && language.code.includes('-p') ? '-p' : arg))
  const options = readOptions(own.slice(own[0] === 'run' ? 1 : 0), `${language.code} ${language.valued}`, 'leading')
  const inline = flagValues(options, language.code)
  if (inline.length > 0) return runCode(inline.join('\n'), scope, input)
  if (hasFlag(options, language.other)) return outputOf('', args, scope, input)
  // In `php -- --flag` the operands belong to the program on the input.
  const [first = '-'] = options.operands
  const file = first.startsWith('-') ? '-' : first
  const code = /^https?:\/\//.test(file) ? DOWNLOADED : readFile(file, scope, input)
  return runCode(code, scope, isStdin(file) ? '' : input)
}

function runCode(code: string, scope: Scope, input: string): string {
  const { trace } = scope
  trace.spend(code.length)
  trace.steps.push(code.trimStart().startsWith(DOWNLOADED) ? { kind: 'run_download' } : { kind: 'code', code, input })
  const { problem } = trace
  for (const line of commandsInCode(code)) trace.runText(line, subshell(scope), input)
  // A string that is no shell syntax was not a command after all.
  trace.problem = problem
  return outputOf('', [], scope, input)
}
