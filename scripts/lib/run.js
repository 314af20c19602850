import { spawn } from 'node:child_process'
import { constants } from 'node:os'
import { SetupError } from './script.js'

/** @type {NodeJS.Signals[]} */
const FORWARDED_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP']

/** A step that the user interrupted. Not a failure to recover from: nothing else should be tried. */
export class Interrupted extends SetupError {}

/**
 * @param {string} command
 * @param {string[]} args
 * @param {import('node:child_process').SpawnOptions} options
 * @returns {Promise<{ code: number, interrupted: boolean }>}
 */
function supervise(command, args, options) {
  return new Promise((resolve, reject) => {
    const child = spawn(command, args, options)
    let interrupted = false
    /** @param {NodeJS.Signals} signal */
    const forward = (signal) => {
      interrupted = true
      // A Windows console tells the child itself, and kill() there would end it with no chance to clean up.
      if (process.platform !== 'win32') child.kill(signal)
    }
    const stopForwarding = () => {
      for (const signal of FORWARDED_SIGNALS) process.off(signal, forward)
    }
    for (const signal of FORWARDED_SIGNALS) process.on(signal, forward)
    child.once('error', (error) => {
      stopForwarding()
      reject(new SetupError(`Could not start ${command} (${error.message}). Check that it is installed.`))
    })
    child.once('exit', (code, signal) => {
      stopForwarding()
      resolve({ code: signal ? 128 + constants.signals[signal] : (code ?? 1), interrupted })
    })
  })
}

/**
 * Runs a program on this terminal, forwarding signals to it, and resolves to its exit code as a shell would give it.
 * @param {string} command
 * @param {string[]} args
 * @param {import('node:child_process').SpawnOptions} options
 */
export async function runInForeground(command, args, options) {
  const { code } = await supervise(command, args, { stdio: 'inherit', ...options })
  return code
}

/**
 * Runs a set-up step and resolves to whether it worked. It leaves stdin and stdout to the command that follows.
 * @param {string} command
 * @param {string[]} args
 * @param {import('node:child_process').SpawnOptions} options
 */
export async function runStep(command, args, options = {}) {
  const { code, interrupted } = await supervise(command, args, { stdio: ['ignore', 2, 2], ...options })
  if (interrupted) throw new Interrupted('Set-up was interrupted. Run the same command to carry on.')
  return code === 0
}
