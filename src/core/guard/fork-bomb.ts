import { maskStrings } from '../shell/walk/inline-code.ts'
import type { Step } from '../shell/walk/scope.ts'

/** A fork bomb is short. */
const MAX_EXEC_LENGTH = 200

const FORK = /\b(pcntl_)?fork\b|\b(Popen|spawn)\(/
const ENDLESS_LOOP =
  /\bwhile[\s(]{0,4}(1|true|(os\.)?fork)\b|\bfor\s?\(\s?;\s?;\s?\)|\bloop\s?(\{|do\b)|\biter\(int,\s?1\)|\bitertools\.count\(|\bsetInterval\(|\buntil 0\b/i
/** A server that forks for each client also loops for ever, but it waits. */
const BRAKE = /\b(break|last|_?exit|wait|waitpid|await|communicate|accept|sleep)\b/

export function forkBomb(step: Step): string | undefined {
  const isBomb = step.kind === 'endless_spawn' || (step.kind === 'code' && forksEndlessly(step.code))
  return isBomb ? 'This command is a fork bomb: it starts processes until the computer stops responding.' : undefined
}

function forksEndlessly(code: string): boolean {
  const { masked, strings } = maskStrings(code)
  // Python needs `exec` to fit a loop on one line.
  const live = masked.replace(
    /\bexec\(§(\d+)§/g,
    (_call, index: string) => strings[Number(index)]?.slice(0, MAX_EXEC_LENGTH).replaceAll('\\n', '\n') ?? '',
  )
  return FORK.test(live) && ENDLESS_LOOP.test(live) && !BRAKE.test(live)
}
