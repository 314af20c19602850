/** An expected failure. Its message tells the user what to do, so it is shown without a stack. */
export class SetupError extends Error {}

/**
 * Progress goes to stderr, because stdout belongs to the subcommand that the user asked for.
 * @param {string} message
 */
export function report(message) {
  process.stderr.write(`signalbox: ${message}\n`)
}

/** @param {() => Promise<number | undefined>} body Resolves to the exit code, or to nothing for success. */
export async function runScript(body) {
  try {
    process.exitCode = (await body()) ?? 0
  } catch (error) {
    if (!(error instanceof SetupError)) throw error
    report(error.message)
    process.exitCode = 1
  }
}

/**
 * @param {unknown} error
 * @param {string} code
 */
export function hasCode(error, code) {
  return error instanceof Error && 'code' in error && error.code === code
}
