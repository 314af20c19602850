import { spawn } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { writeFileSync } from 'node:fs'
import { availableParallelism, homedir } from 'node:os'
import path from 'node:path'
import { SetupError } from './script.js'
import { ensureXvfb } from './system.js'

/** Room for the largest window that a test opens. */
const SCREEN = '1920x1200x24'
/** Tests share nothing but the processor, and often wait, so one more runs than there are cores, up to this many. */
const MAX_DISPLAYS = 4
/** Xvfb is ready within a second, or a few on a busy machine. */
const START_SECONDS = 30

/**
 * Runs `work` with the variables that name displays: the user's, or on Linux without one, an Xvfb for each worker.
 * @template T
 * @param {string} scratch A private folder for the displays' key.
 * @param {(variables: NodeJS.ProcessEnv) => Promise<T>} work
 */
export async function withDisplay(scratch, work) {
  if (process.platform !== 'linux') return work({})
  // X looks for its key in the home folder, and the tests have another.
  const { DISPLAY, XAUTHORITY = path.join(homedir(), '.Xauthority') } = process.env
  if (DISPLAY) return work({ DISPLAY, XAUTHORITY })

  await ensureXvfb()
  const authority = path.join(scratch, '.Xauthority')
  writeFileSync(authority, authorityRecord(), { mode: 0o600 })
  // Not xvfb-run: runs that start together race for a display number, and it passes no signal on. -noreset keeps the
  // server from restarting, and refusing the next window, each time a test closes the last one.
  const args = ['-displayfd', '1', '-screen', '0', SCREEN, '-auth', authority, '-nolisten', 'tcp', '-noreset']
  const servers = Array.from({ length: Math.min(availableParallelism() + 1, MAX_DISPLAYS) }, () =>
    spawn('Xvfb', args, { stdio: ['ignore', 'pipe', 'pipe'] }),
  )
  try {
    const displays = (await Promise.all(servers.map(displayNumber))).map((number) => `:${number}`)
    return await work({ DISPLAY: displays[0], SIGNALBOX_TEST_DISPLAYS: displays.join(' '), XAUTHORITY: authority })
  } finally {
    for (const server of servers) server.kill()
  }
}

/**
 * Xvfb prints the number that it chose once it accepts clients.
 * @param {import('node:child_process').ChildProcessByStdio<null, import('node:stream').Readable, import('node:stream').Readable>} server
 * @returns {Promise<number>}
 */
function displayNumber(server) {
  return new Promise((resolve, reject) => {
    let errors = ''
    /** @param {string} problem */
    const giveUp = (problem) => reject(new SetupError(`Xvfb ${problem}. Fix this, or set DISPLAY:\n${errors}`))
    setTimeout(giveUp, START_SECONDS * 1000, `was not ready after ${START_SECONDS} seconds`).unref()
    server.stderr.on('data', (chunk) => {
      errors += chunk
    })
    server.stdout.once('data', (chunk) => resolve(Number.parseInt(String(chunk), 10)))
    server.once('error', reject)
    server.once('close', () => giveUp('did not start'))
  })
}

/** An Xauthority record with a random key, for any host and display, which keeps other users off the screen. */
function authorityRecord() {
  const anyHost = Buffer.from([0xff, 0xff])
  const fields = [Buffer.alloc(0), Buffer.alloc(0), Buffer.from('MIT-MAGIC-COOKIE-1'), randomBytes(16)]
  return Buffer.concat([anyHost, ...fields.flatMap((field) => [Buffer.from([0, field.length]), field])])
}
