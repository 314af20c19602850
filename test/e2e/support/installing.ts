import { execFile } from 'node:child_process'
import { dirname } from 'node:path'
import { promisify } from 'node:util'
import { ELECTRON } from './machine.ts'

/** Gives a program's stdout. It rejects with all that the program printed: tsc and dpkg explain themselves on stdout. */
export async function run(program, args, options) {
  const { stdout } = await promisify(execFile)(program, args, options).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`)
  })
  return stdout
}

/** Keeps set-up from fetching the runtime again, into an empty home folder. */
export const RUNTIME = { ELECTRON_OVERRIDE_DIST_PATH: dirname(ELECTRON) }

/** For building and installing only: it has the machine's npm settings. */
export const INSTALL_ENV = { ...process.env, ...RUNTIME, ...JSON.parse(process.env.SIGNALBOX_TEST_NPM ?? '{}') }
