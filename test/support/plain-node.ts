// Electron takes four times as long as Node to start, and the tests of git work start thousands of short programs.

import { onTestFinished } from 'vitest'

/** The Node that started the tests. */
export const NODE = String(process.env.SIGNALBOX_TEST_NODE)

/**
 * Until the test ends, the host starts its relays and commands with that Node. Not for a test of processes or of an
 * agent: those must run on Electron, as they do for a user.
 */
export function startHelpersWithNode(): void {
  const electron = process.execPath
  process.execPath = NODE
  onTestFinished(() => {
    // A test may call this twice.
    if (electron !== NODE) process.execPath = electron
  })
}
