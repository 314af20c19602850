import type { AndOr, Case, If, SyntaxNode } from 'unbash'
import { names } from '../options.ts'
import { provenBy } from './conditions.ts'
import { NOT_EMPTY, type Scope, subshell, UNKNOWN } from './scope.ts'

/** The variables on one way through a line; undefined for a way that cannot be taken, as after `exit`. */
type Variables = Scope['variables'] | undefined

interface Outcomes {
  onSuccess: Variables
  onFailure: Variables
}

/** Follows a node that starts with these variables. */
type Follow = (node: SyntaxNode, variables: Variables) => Outcomes

const LEAVING = names('exit return continue break')

/**
 * Follows each branch with variables of its own, for the walk that assumes empty values. A variable is not empty in a
 * branch whose condition has checked it. Afterwards it is empty if any branch may have left it so.
 */
export function runBranches(node: AndOr | If | Case, scope: Scope, input: string): string {
  let output = ''
  const copyOf = (variables: Scope['variables']) => subshell({ ...scope, variables }).variables

  const follow: Follow = (current, variables) => {
    if (!variables) return { onSuccess: undefined, onFailure: undefined }
    const condition = onlyCommand(current)
    if (condition.type === 'AndOr') return followChain(condition, variables, follow)
    scope.variables = copyOf(variables)
    output += scope.trace.runNode(current, scope, input)
    if (leaves(current)) return { onSuccess: undefined, onFailure: undefined }
    const proven = provenBy(condition)
    return {
      onSuccess: withValues(copyOf(scope.variables), proven.ifTrue),
      onFailure: withValues(copyOf(scope.variables), proven.ifFalse),
    }
  }

  const before = scope.variables
  const ends = waysThrough(node, before, follow).flatMap(({ onSuccess, onFailure }) => [onSuccess, onFailure])
  scope.variables = ends.reduce(merge, undefined) ?? before
  return output
}

function waysThrough(node: AndOr | If | Case, start: Variables, follow: Follow): Outcomes[] {
  if (node.type === 'AndOr') return [followChain(node, start, follow)]
  const ways: Outcomes[] = []
  let noBranchTaken = start
  if (node.type === 'Case') {
    ways.push(...node.items.map((item) => follow(item.body, start)))
    if (node.items.some((item) => item.pattern.some((pattern) => pattern.text === '*'))) return ways
  } else {
    for (const branch of [node, ...node.elif]) {
      const tested = follow(branch.clause, noBranchTaken)
      ways.push(follow(branch.then, tested.onSuccess))
      noBranchTaken = tested.onFailure
    }
    if (node.else) return [...ways, follow(node.else, noBranchTaken)]
  }
  return [{ onSuccess: noBranchTaken, onFailure: undefined }, ...ways]
}

function followChain({ commands, operators }: AndOr, start: Variables, follow: Follow): Outcomes {
  let soFar: Outcomes = { onSuccess: start, onFailure: undefined }
  for (const [index, link] of commands.entries()) {
    const isOr = operators[index - 1] === '||'
    const next = follow(link, isOr ? soFar.onFailure : soFar.onSuccess)
    soFar = {
      onSuccess: merge(isOr ? soFar.onSuccess : undefined, next.onSuccess),
      onFailure: merge(isOr ? undefined : soFar.onFailure, next.onFailure),
    }
  }
  return soFar
}

const mayBeEmpty = (values: string[] | undefined) => ['', UNKNOWN].includes(values?.join('') ?? '')

function withValues(variables: Scope['variables'], checked: string[]): Scope['variables'] {
  for (const name of checked) if (mayBeEmpty(variables.get(name))) variables.set(name, [NOT_EMPTY])
  return variables
}

/** Where two ways meet. The later one gives a variable's value, unless the earlier may have left it empty. */
function merge(earlier: Variables, later: Variables): Variables {
  if (!earlier || !later) return earlier ?? later
  return new Map([...later].filter(([name]) => !mayBeEmpty(earlier.get(name))))
}

/** The one command of a list that has only one, or else the node itself. */
function onlyCommand(node: SyntaxNode): SyntaxNode {
  const [only, ...others] = node.type === 'CompoundList' ? node.commands : []
  return only && others.length === 0 && !only.background ? only.command : node
}

/** Whether nothing after this node runs once it has. */
function leaves(node: SyntaxNode): boolean {
  if (node.type === 'Command') return LEAVING.has(node.name?.value ?? '')
  if (node.type === 'BraceGroup') return leaves(node.body)
  return node.type === 'CompoundList' && node.commands.some(({ command, background }) => !background && leaves(command))
}
