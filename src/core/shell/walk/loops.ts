import { type ArithmeticFor, forEachChild, type SyntaxNode, type While } from 'unbash'
import { names } from '../options.ts'

/** In the foreground, each of these ends a loop or slows it down. */
const BRAKES = names('break exit return wait sleep read')
const BRANCHES = names('AndOr If Case For While')

/** Whether a loop starts background jobs for ever, as fast as it can. */
export function spawnsEndlessly(loop: While | ArithmeticFor): boolean {
  const isJob = (node: SyntaxNode) => node.type === 'Statement' && node.background === true
  const isBrake = (node: SyntaxNode) => node.type === 'Command' && BRAKES.has(node.name?.value ?? '')
  const startsJob = (node: SyntaxNode) => isJob(node) || (node.type === 'Command' && node.name?.value === 'setsid')
  return isEndless(loop) && contains(loop.body, startsJob) && !contains(loop.body, isBrake, isJob)
}

/** Whether a recursive function has some way to stop. */
export function hasBranch(body: SyntaxNode): boolean {
  return contains(body, (node) => BRANCHES.has(node.type))
}

function isEndless(loop: While | ArithmeticFor): boolean {
  if (loop.type === 'ArithmeticFor')
    return !loop.test || (loop.test.type === 'ArithmeticWord' && loop.test.value === '1')
  const test = loop.clause.commands.at(-1)?.command
  if (test?.type === 'ArithmeticCommand') return loop.kind === 'while' && test.body.trim() === '1'
  if (test?.type === 'TestCommand') {
    const { expression } = test
    return loop.kind === 'while' && expression.type === 'TestUnary' && /^(1|true)$/.test(expression.operand.value)
  }
  if (test?.type !== 'Command') return false
  const text = [test.name, ...test.args].map((word) => word?.text).join(' ')
  const always = loop.kind === 'while' ? /^(:|(\S*\/)?true|\[ (\w+|(\d+) (-eq|==?) \4) \])$/ : /^(\S*\/)?false$/
  return always.test(text)
}

type Test = (node: SyntaxNode) => boolean

function contains(node: SyntaxNode, matches: Test, skips?: Test): boolean {
  if (node.type === 'Word' || node.type === 'HereDoc' || skips?.(node)) return false
  let found = matches(node)
  forEachChild(node, (child) => {
    found ||= node.type !== 'Command' && contains(child, matches, skips)
  })
  return found
}
