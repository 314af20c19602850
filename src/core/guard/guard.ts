import type { ShellFolders } from '../shell/paths.ts'
import type { Step } from '../shell/walk/scope.ts'
import { walk } from '../shell/walk/walk.ts'
import { deleteIfEmpty } from './delete-if-empty.ts'
import { filesystemFormat, formatsUnknownTarget } from './filesystem-format.ts'
import { forkBomb } from './fork-bomb.ts'
import { permissionBypass } from './permission-bypass.ts'
import { pipeToShell } from './pipe-to-shell.ts'
import { recursiveDelete } from './recursive-delete.ts'

type GuardFamily = 'fork_bomb' | 'recursive_delete' | 'filesystem_format' | 'pipe_to_shell' | 'permission_bypass'

export interface GuardVerdict {
  verdict: 'allow' | 'block' | 'ask'
  /** Set when the verdict is `block`. */
  family: GuardFamily | null
  /** One plain sentence for the user and the agent. */
  reason: string
}

/** Each rule gives its reason if the step belongs to its family. */
const RULES: [GuardFamily, (step: Step, folders: ShellFolders) => string | undefined][] = [
  ['fork_bomb', forkBomb],
  ['recursive_delete', recursiveDelete],
  ['filesystem_format', filesystemFormat],
  ['pipe_to_shell', pipeToShell],
  ['permission_bypass', permissionBypass],
]

const QUESTIONS = {
  syntax: 'The guard cannot read this command as shell syntax, so it cannot tell whether it is safe.',
  size: 'This command is too long or too deeply nested for the guard to check.',
  target: 'This command formats something, and the guard cannot tell whether that is a disk.',
}

/** Judges a shell command without running it. It never throws. */
export function guardCommand(command: string, folders: ShellFolders): GuardVerdict {
  const { steps, problem } = walk(command, folders)
  for (const step of steps) {
    for (const [family, rule] of RULES) {
      const reason = rule(step, folders)
      if (reason) return { verdict: 'block', family, reason }
    }
  }
  const doubt = problem ?? (steps.some(formatsUnknownTarget) ? 'target' : undefined)
  if (doubt) return { verdict: 'ask', family: null, reason: QUESTIONS[doubt] }
  const risk = deleteIfEmpty(command, steps, folders)
  if (risk) return { verdict: 'ask', family: null, reason: risk }
  return { verdict: 'allow', family: null, reason: 'The guard found nothing that it blocks.' }
}
