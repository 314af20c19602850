import { maskStrings } from '../shell/walk/inline-code.ts'
import type { Step } from '../shell/walk/scope.ts'

const FORK = /\b(pcntl_)?fork\b|\b(Popen|spawn)\([^)]{0,80}(argv|__file|execPath)/
const ENDLESS_LOOP =
  /\bwhile[\s(]{0,4}(1|true|(os\.)?fork)\b|\bfor\s?\(\s?;\s?;\s?\)|\bloop\s?(\{|do\b)|\biter\(int,\s?1\)|\bitertools\.count\(|\bsetInterval\(|\buntil 0\b/i
/** A server that forks for each client also loops for ever, but it waits. */
const BRAKE = /\b(break|last|_?exit|wait|waitpid|accept|sleep)\b/

export function forkBomb(step: Step): string | undefined {
  const isBomb = step.kind === 'endless_spawn' || (step.kind === 'code' && forksEndlessly(step.code))
  return isBomb ? 'This command is a fork bomb: it starts processes until the computer stops responding.' : undefined
}

function forksEndlessly(code: string): boolean {
  const { masked } = maskStrings(code)
  return FORK.test(masked) && ENDLESS_LOOP.test(masked) && !BRAKE.test(masked)
}
