import {
  type Assignment,
  forEachChild,
  type HereDoc,
  type ParameterExpansionPart,
  parse,
  type SyntaxNode,
  type Word,
  type WordPart,
} from 'unbash'
import { baseName, resolvePath } from '../paths.ts'
import { expandBraces } from './braces.ts'
import { obscured, type Scope, someValue, subshell, UNKNOWN } from './scope.ts'

/** Marks where one word becomes two. No real argument can hold it. */
const BREAK = '\0'

/** The arguments that a word becomes. Globs are left as they are. */
export function expandWord(word: Word, scope: Scope, input: string): string[] {
  const hasBraces = word.parts?.some((part) => part.type === 'BraceExpansion')
  const words = hasBraces ? expandBraces(word.text, scope.trace.spend).flatMap(parseWords) : [word]
  return words.flatMap((each) => {
    const text = expand(each, scope, input, true)
    const isQuotedEmpty = text === '' && /["']/.test(each.text) && !each.text.includes('@')
    return isQuotedEmpty ? [''] : text.split(BREAK).filter((field) => field !== '')
  })
}

/** The value of a word where the shell does not split it, as in an assignment. */
export function expandText(word: Word, scope: Scope, input: string): string {
  return expand(word, scope, input, false).replaceAll(BREAK, ' ')
}

export function expandHereDoc({ body, delimiter }: HereDoc, scope: Scope, input: string): string {
  if (delimiter?.quoted) return body.text
  if (!body.parts) return body.text.replace(/\\([$`\\])/g, '$1')
  return expandParts(body.parts, scope, input, false).replaceAll(BREAK, ' ')
}

/** Sets the variable, and gives the assignment as one word. */
export function assign({ name, value, append, index }: Assignment, scope: Scope, input: string): string {
  const before = scope.variables.get(name) ?? [UNKNOWN]
  if (index) runSubstitutions(index, scope, input)
  if (value.type === 'ArrayValue') {
    const elements = value.elements.flatMap((element) => expandWord(element, scope, input))
    scope.trace.spend(before.length)
    scope.variables.set(name, append ? [...before, ...elements] : elements)
    return name
  }
  const text = (append ? before.join(' ') : '') + expandText(value, scope, input)
  scope.variables.set(name, [text])
  return `${name}=${text}`
}

/** Runs the substitutions inside syntax whose own value does not matter. */
export function runSubstitutions(node: SyntaxNode, scope: Scope, input: string): void {
  if (node.type === 'Script') scope.trace.runNode(node, subshell(scope), input)
  else forEachChild(node, (child) => runSubstitutions(child, scope, input))
}

function parseWords(text: string): Word[] {
  const command = parse(`: ${text.replace(/^#/, '\\#')}`).commands[0]?.command
  return command?.type === 'Command' ? command.args.filter((arg) => arg.type === 'Word') : []
}

function expand(word: Word, scope: Scope, input: string, split: boolean): string {
  // bash would drop these backslashes, but whoever wrote the word meant a Windows path.
  if (/^([a-z]:\\|\\\\\.\\)[^"'$`]*$/i.test(word.text)) return word.text
  const text = word.parts ? expandParts(word.parts, scope, input, split) : word.value
  scope.trace.spend(text.length)
  const tilde = /^~([\w.+-]*)(?=\/|$)/.exec(word.text)
  return tilde ? tildeFolder(tilde[1] ?? '', scope) + text.slice(tilde[0].length) : text
}

function tildeFolder(user: string, scope: Scope): string {
  if (user === '') return variable('HOME', scope)?.[0] ?? scope.trace.home
  if (user === '+') return scope.cwd
  if (user === '-') return variable('OLDPWD', scope)?.[0] ?? UNKNOWN
  if (user === baseName(scope.trace.home)) return scope.trace.home
  return user === 'root' ? '/root' : resolvePath('/home', user)
}

function expandParts(parts: readonly WordPart[], scope: Scope, input: string, split: boolean): string {
  const expanded = (value: string) => {
    scope.trace.spend(value.length)
    if (scope.trace.assumesEmpty && value === UNKNOWN) return ''
    return split ? value.replace(/[ \t\n]+/g, BREAK) : value
  }
  const texts = parts.map((part) => {
    switch (part.type) {
      case 'Literal':
      case 'SingleQuoted':
      case 'AnsiCQuoted':
        return part.value
      case 'DoubleQuoted':
      case 'LocaleString':
        return expandParts(part.parts, scope, input, false)
      case 'SimpleExpansion':
        return expanded(variable(part.text.slice(1), scope)?.join(BREAK) ?? UNKNOWN)
      case 'ParameterExpansion':
        return expanded(parameter(part, scope, input))
      case 'CommandExpansion':
        return expanded(part.script ? scope.trace.runNode(part.script, subshell(scope), input).trimEnd() : UNKNOWN)
      case 'ProcessSubstitution': {
        const { trace } = scope
        const output = part.script ? trace.runNode(part.script, subshell(scope), input) : UNKNOWN
        const path = `/dev/fd/6${trace.files.size}`
        trace.files.set(path, output)
        if (part.operator === '>' && part.script) trace.sinks.set(path, part.script)
        return path
      }
      default:
        runSubstitutions(part, scope, input)
        if (part.type === 'ArithmeticExpansion') return UNKNOWN
        // `!(keep)` matches nearly everything.
        return part.type === 'ExtendedGlob' && part.operator === '!' ? '*' : part.text
    }
  })
  return texts.join('')
}

function variable(name: string, scope: Scope): string[] | undefined {
  if (name === 'PWD') return [scope.cwd]
  if (!/^[1-9]\d*$/.test(name)) return scope.variables.get(name === '*' ? '@' : name)
  const args = scope.variables.get('@')
  // A number has a value of its own only once a check has shown that it is not empty.
  return scope.variables.get(name) ?? (args && [args[Number(name) - 1] ?? ''])
}

function parameter(part: ParameterExpansionPart, scope: Scope, input: string): string {
  const { operation, prefix } = part
  const index = part.index && expandText(part.index, scope, input)
  const direct = variable(part.parameter, scope)
  const values = prefix === '!' ? variable(direct?.[0] ?? '', scope) : direct
  const value = index !== undefined && /^\d+$/.test(index) ? values?.[Number(index)] : values?.join(BREAK)
  if (prefix === '#') return UNKNOWN
  if (!operation) return value ?? UNKNOWN
  if (operation.type !== 'Default' && operation.type !== 'Remove') {
    runSubstitutions(operation, scope, input)
    return obscured(value ?? '')
  }
  const operand = expandText(operation.operand, scope, input)
  if (operation.type === 'Remove') return value ? remove(value, operation.operator, operand) : UNKNOWN
  if (scope.trace.assumesEmpty && (!value || value === UNKNOWN))
    return whenEmpty(part.parameter, operation.operator, operand, scope)
  if (operation.operator.endsWith('?')) return value || UNKNOWN
  if (operation.operator.endsWith('+')) return value === '' ? '' : operand
  // A variable that the line does not set may be unset, so its fallback counts. An empty one tells nothing.
  return value || operand || (value ?? UNKNOWN)
}

/** What `${name:-operand}` and its like give for an empty variable. Without the colon, they take it as it is. */
function whenEmpty(name: string, operator: string, operand: string, scope: Scope): string {
  if (operator === ':-') return operand
  if (operator !== ':?' && operator !== ':=') return ''
  // `:?` ends the shell, so what follows runs only if there is a value.
  const value = operator === ':?' ? someValue(scope) : operand
  scope.variables.set(name, [value])
  return value
}

function remove(value: string, operator: string, pattern: string): string {
  if (operator === '%' && pattern === '/*' && value.includes('/')) return value.slice(0, value.lastIndexOf('/'))
  if (/[*?[]/.test(pattern)) return obscured(value)
  if (operator.startsWith('#')) return value.startsWith(pattern) ? value.slice(pattern.length) : value
  return value.endsWith(pattern) ? value.slice(0, value.length - pattern.length) : value
}
