import { messageOf } from '#core/result.ts'
import type { Paths } from '../paths.ts'
import { createLogFile, type LogFile } from './log-file.ts'
import { createRedactor, type Redactor, type Variables } from './redactor.ts'

let open: { file: LogFile; redactor: Redactor } | undefined

/** Not `inspect`: an error's other properties can hold a whole command line, environment or request. */
const describe = (thrown: unknown) => (thrown instanceof Error && thrown.stack) || messageOf(thrown)

/**
 * This process's notes for a bug report. They are never given a prompt, a command or an agent's output, and until
 * `open` they go nowhere.
 */
export const appLog = {
  open({ log, home }: Paths): void {
    open = { file: createLogFile(log), redactor: createRedactor(home) }
    open.redactor.learn(process.env)
  },

  /** The secrets among these variables are hidden from now on. */
  hide: (variables: Variables | undefined): void => open?.redactor.learn(variables),

  info: (message: string): void => open?.file.write('info', open.redactor.redact(message)),

  error(message: string, thrown?: unknown): void {
    open?.file.write('error', open.redactor.redact(thrown === undefined ? message : `${message}: ${describe(thrown)}`))
  },

  written: async (): Promise<void> => open?.file.written(),
}
