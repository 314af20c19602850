import { fenced } from '../text.ts'

/** Each is an agent's process, a worktree and a column of the comparison. */
export const MAX_ATTEMPTS = 8

export const CHECK_STATES = ['running', 'passed', 'failed', 'not-run'] as const

/** A run of the project's `signalbox.verify` on an attempt's work. */
export interface Check {
  state: (typeof CHECK_STATES)[number]
  /** Missing until it has been read. */
  command?: string
  /** The end of a failed command's output, or why it did not run to its end. */
  output?: string
}

/** A session's part in a group that was given one prompt. */
export interface Attempt {
  group: string
  /** From 0, in the order in which the agents were named. */
  position: number
  /** How long its agent has worked, without the set-up and the waits for the user, up to `workingSince`. */
  workedMs: number
  workingSince?: number
  /** Its last turn was cut short by the user. */
  wasStopped?: boolean
  /** Of the work as its last turn left it. */
  check?: Check
  /** Missing while the user has not chosen. */
  verdict?: 'kept' | 'discarded'
}

export const failuresPrompt = ({ command = '', output = '' }: Check): string =>
  `The check \`${command}\` fails on your work. Fix the cause. This is the end of its output:\n\n${fenced(output.trim())}`
