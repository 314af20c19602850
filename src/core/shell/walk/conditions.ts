import type { SyntaxNode, TestExpression } from 'unbash'

/** The variables that cannot be empty if a condition is true, and those that cannot if it is false. */
export interface Proven {
  ifTrue: string[]
  ifFalse: string[]
}

const NOTHING: Proven = { ifTrue: [], ifFalse: [] }
/** `$name`, `${name}` or `${name:-}`, perhaps in double quotes. */
const VARIABLE = /^("?)\$(?:(\w+)|\{(\w+)(?::?-)?\})\1$/
/** Tests that fail for an empty operand. */
const NEEDS_VALUE = /^-[ndefrswx]$/

/** Reads `[ -n "$dir" ]`, `test -d "$dir"`, `[[ -z $dir ]]` and their like. */
export function provenBy(condition: SyntaxNode): Proven {
  if (condition.type === 'TestCommand') return provenByExpression(condition.expression)
  if (condition.type === 'Pipeline') {
    const [only, ...others] = condition.commands
    const proven = only && others.length === 0 ? provenBy(only) : NOTHING
    return condition.prefixes.filter(({ type }) => type === 'Negation').reduce(negated, proven)
  }
  if (condition.type !== 'Command') return NOTHING
  const program = condition.name?.value
  if (program !== '[' && program !== 'test') return NOTHING
  const words = condition.args.map((arg) => arg.text).slice(0, program === '[' ? -1 : undefined)
  // Unquoted, an empty variable is no word at all, and `[ -n ]` is true.
  if (words.length > 1 && words.some((word) => word.startsWith('$')) && words[0] !== '-z') return NOTHING
  return words[0] === '!' ? negated(provenByWords(words.slice(1))) : provenByWords(words)
}

function provenByExpression(expression: TestExpression): Proven {
  switch (expression.type) {
    case 'TestUnary':
      return provenByWords([expression.operator, expression.operand.text])
    case 'TestBinary':
      return provenByWords([expression.left.text, expression.operator, expression.right.text])
    case 'TestNot':
      return expression.negations.reduce(negated, provenByExpression(expression.operand))
    case 'TestGroup':
      return provenByExpression(expression.expression)
    case 'TestLogical': {
      const parts = expression.operands.map(provenByExpression)
      if (expression.operator === '&&') return { ifTrue: parts.flatMap((part) => part.ifTrue), ifFalse: [] }
      return { ifTrue: [], ifFalse: parts.flatMap((part) => part.ifFalse) }
    }
  }
}

function provenByWords(words: string[]): Proven {
  const [first = '', second = '', third = ''] = words
  if (words.length === 1) return hasValue(first)
  if (words.length === 2 && NEEDS_VALUE.test(first)) return hasValue(second)
  if (words.length === 2 && first === '-z') return negated(hasValue(second))
  if (words.length !== 3 || !/^(""|'')$/.test(third)) return NOTHING
  if (second === '!=') return hasValue(first)
  return /^==?$/.test(second) ? negated(hasValue(first)) : NOTHING
}

function hasValue(word: string): Proven {
  const [, , bare, braced] = VARIABLE.exec(word) ?? []
  const name = bare ?? braced
  return name === undefined ? NOTHING : { ifTrue: [name], ifFalse: [] }
}

function negated({ ifTrue, ifFalse }: Proven): Proven {
  return { ifTrue: ifFalse, ifFalse: ifTrue }
}
