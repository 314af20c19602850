import { type Command, forEachChild, type Redirection, type SyntaxNode } from 'unbash'
import { runBranches } from './branches.ts'
import { runCommand } from './commands.ts'
import { assign, expandHereDoc, expandText, expandWord, runSubstitutions } from './expand.ts'
import { readFile, writeFile } from './files.ts'
import { spawnsEndlessly } from './loops.ts'
import { DOWNLOADED, type Scope, someValue, subshell, UNKNOWN } from './scope.ts'

/** Follows one piece of syntax and returns what it prints. Every branch is taken, in order, and each loop once. */
export function runSyntax(node: SyntaxNode, scope: Scope, input: string): string {
  const { runNode, steps } = scope.trace
  switch (node.type) {
    case 'Command':
      return simpleCommand(node, scope, input)
    case 'Statement':
      return runNode(node.command, node.background ? subshell(scope) : scope, input)
    case 'Subshell':
    case 'Coproc':
      return runNode(node.body, subshell(scope), input)
    case 'Pipeline':
      return node.commands.reduce(
        (piped, stage) => runNode(stage, node.commands.length > 1 ? subshell(scope) : scope, piped),
        input,
      )
    case 'Redirected':
      return redirected(node.redirects, scope, input, (own) => runNode(node.command, scope, own))
    case 'Function':
      scope.functions.set(node.name.value, node.body)
      return ''
    case 'For':
    case 'Select': {
      const values = node.wordlist?.flatMap((word) => expandWord(word, scope, input)) ?? scope.variables.get('@') ?? []
      const outputs = (values.length > 0 ? values : [someValue(scope)]).map((value) => {
        scope.variables.set(node.name.value, [value])
        return runNode(node.body, scope, input)
      })
      return outputs.join('')
    }
    case 'While':
    case 'ArithmeticFor':
      if (spawnsEndlessly(node)) steps.push({ kind: 'endless_spawn' })
      return children(node, scope, input)
    case 'AndOr':
    case 'If':
    case 'Case':
      return scope.trace.assumesEmpty ? runBranches(node, scope, input) : children(node, scope, input)
    case 'Script':
    case 'CompoundList':
    case 'BraceGroup':
    case 'Elif':
    case 'CaseItem':
      return children(node, scope, input)
    default:
      runSubstitutions(node, scope, input)
      return ''
  }
}

function children(node: SyntaxNode, scope: Scope, input: string): string {
  let output = ''
  forEachChild(node, (child) => {
    output += scope.trace.runNode(child, scope, input)
  })
  return output
}

function simpleCommand(node: Command, scope: Scope, input: string): string {
  const words = [...(node.name ? [node.name] : []), ...node.args].flatMap((word) =>
    word.type === 'Word' ? expandWord(word, scope, input) : [assign(word, scope, input)],
  )
  const assignments = node.prefix.filter((item) => item.type === 'Assignment')
  const before = new Map(assignments.map(({ name }) => [name, scope.variables.get(name)]))
  for (const assignment of assignments) assign(assignment, scope, input)
  const output = redirected(node.redirects, scope, input, (own) => {
    if (words.length === 0) return node.redirects.length > 0 ? own : ''
    const alias = scope.aliases.get(node.name?.text ?? '')
    return runCommand(alias === undefined ? words : [...alias.trim().split(/\s+/), ...words.slice(1)], scope, own)
  })
  // Assignments before a command last for that command only.
  for (const [name, value] of node.name ? before : []) scope.variables.set(name, value ?? [UNKNOWN])
  return output
}

function redirected(
  redirects: readonly Redirection[],
  scope: Scope,
  piped: string,
  run: (input: string) => string,
): string {
  let input = piped
  const outputs: { file: string; append: boolean; isStdout: boolean }[] = []
  for (const redirect of redirects) {
    if (redirect.type === 'HereDoc') {
      input = expandHereDoc(redirect, scope, piped)
      continue
    }
    const file = redirect.target ? expandText(redirect.target, scope, piped) : UNKNOWN
    const { operator, descriptor } = redirect
    if (operator === '<<<') input = `${file}\n`
    else if (operator === '<') input = /^\/dev\/(tcp|udp)\//.test(file) ? DOWNLOADED : readFile(file, scope, piped)
    else if (!(operator.endsWith('&') && /^(\d+|-)$/.test(file)) && file !== '/dev/stdout') {
      const isStdout = !descriptor || (descriptor.type === 'FileDescriptor' && descriptor.value === 1)
      outputs.push({ file, append: operator.endsWith('>>'), isStdout })
    }
  }
  const output = run(input)
  for (const { file, append, isStdout } of outputs) writeFile(file, isStdout ? output : UNKNOWN, scope, append)
  return outputs.some(({ isStdout }) => isStdout) ? '' : output
}
