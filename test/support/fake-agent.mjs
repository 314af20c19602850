// An agent that misbehaves on request. Each argument is a step, `name` or `name=value`, and they run in order:
//   node fake-agent.mjs ignore-signals detach print=ready hang
// It exits with 0 after the last one. Plain JavaScript, so that any Node can run it.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, writeFileSync, writeSync } from 'node:fs'
import { setTimeout as delay } from 'node:timers/promises'

/** Nothing here runs for ever, even if the test that started it fails to end it. */
const LIFETIME_SECONDS = 120
const BLOCK_BYTES = 64 * 1024

/** Blocks while the pipe is full, as a program in C would. */
function write(data, descriptor = 1) {
  const bytes = Buffer.from(data)
  for (let offset = 0; offset < bytes.length; ) offset += writeSync(descriptor, bytes, offset)
}

/** Starts a sleeper that ignores HUP and TERM, and prints `child PID` once it does. */
async function startChild(script, options) {
  const child = spawn('/bin/sh', ['-c', `trap '' HUP TERM; ${script}`], {
    stdio: ['ignore', 'pipe', 'ignore'],
    ...options,
  })
  const [pid] = await once(child.stdout, 'data')
  write(`child ${pid}`)
}

const sleep = `/bin/sleep ${LIFETIME_SECONDS}`
let progressFile

const steps = {
  '--version': () => write('1.2.3 (Fake Agent)\n'),
  print: (text) => write(`${text}\n`),
  warn: (text) => write(`${text}\n`, 2),
  /** Any bytes, given in hex, with no line feed added. */
  binary: (hex) => write(Buffer.from(hex, 'hex')),
  /** One line of this many `x`. */
  line(bytes) {
    for (let left = Number(bytes); left > 0; left -= BLOCK_BYTES) write(Buffer.alloc(Math.min(left, BLOCK_BYTES), 'x'))
    write('\n')
  },
  /** This many numbered lines of 1,000 bytes. */
  flood(count) {
    for (let number = 0; number < Number(count); number++) {
      write(`${`${number} `.padEnd(999, '.')}\n`)
      if (progressFile && number % 50 === 0) writeFileSync(progressFile, String(number), { flag: number ? 'r+' : 'w' })
    }
  },
  /** Makes a later flood note in this file how far it has got. */
  progress(file) {
    progressFile = file
  },
  /** Copies input to output until the input ends. */
  async echo() {
    for await (const chunk of process.stdin) write(chunk)
  },
  /** Waits for any input. */
  wait: () => once(process.stdin, 'data'),
  /** Waits until there is something at this path. */
  async until(path) {
    for (let left = LIFETIME_SECONDS * 50; left > 0 && !existsSync(path); left--) await delay(20)
  },
  /** Makes this file if its input ends. */
  'note-end'(file) {
    process.stdin.on('end', () => writeFileSync(file, '')).resume()
  },
  /** One line of JSON about how it was started. */
  describe() {
    const { pid, ppid, env } = process
    write(`${JSON.stringify({ pid, ppid, env, args: process.argv.slice(2), cwd: process.cwd() })}\n`)
  },
  /** Does nothing: carries an argument for `describe` to show. */
  note() {},
  'ignore-signals'() {
    for (const signal of ['SIGHUP', 'SIGINT', 'SIGTERM']) process.on(signal, () => {})
  },
  /** Prints this and exits with 0 on SIGTERM. */
  farewell(text) {
    process.on('SIGTERM', () => {
      write(`${text}\n`)
      process.exit(0)
    })
  },
  /** An orphan in a session of its own, as after `setsid nohup sleep &`. Only its environment gives it away. */
  detach: () => startChild(`${sleep} & echo $!`, { detached: true }),
  /** A child in a session of its own with an empty environment. Only its parent gives it away. */
  'detach-bare': () => startChild(`echo $$; exec ${sleep}`, { detached: true, env: {} }),
  /** An orphan with an empty environment. Only its session gives it away. */
  'orphan-bare': () => startChild(`${sleep} & echo $!`, { env: {} }),
  /** An orphan that nothing gives away, and that holds the agent's stderr open. The test must end it. */
  escape: () => startChild(`(${sleep} & echo $!)`, { detached: true, env: {}, stdio: ['ignore', 'pipe', 'inherit'] }),
  hang: () => delay(LIFETIME_SECONDS * 1000),
  exit: (code) => process.exit(Number(code)),
  die(signal = 'SIGKILL') {
    process.kill(process.pid, signal)
    return steps.hang()
  },
}

for (const argument of process.argv.slice(2)) {
  const [name, ...value] = argument.split('=')
  if (!Object.hasOwn(steps, name)) throw new Error(`The fake agent has no step "${name}".`)
  await steps[name](value.length > 0 ? value.join('=') : undefined)
}
process.exit(0)
