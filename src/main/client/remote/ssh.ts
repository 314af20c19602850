import { execFile } from 'node:child_process'
import { matchesGlob } from 'node:path'
import type { Environment } from '../../host/processes/environment.ts'

/** `Match exec` in the user's configuration can run anything. */
const CONFIG_DEADLINE_MS = 10_000

/** They come first, and ssh keeps the first value that it is given. So they hold whatever ~/.ssh/config says. */
const OPTIONS = [
  'RequestTTY=no',
  'RemoteCommand=none',
  // Each of these would let the far machine ask something of this one.
  'ForwardAgent=no',
  'ForwardX11=no',
  'ClearAllForwardings=yes',
  'GSSAPIDelegateCredentials=no',
  // Ends a shared connection that has died, which every new attempt would otherwise join.
  'ServerAliveInterval=10',
]

/** Ssh cannot work without these, even if the configuration would send them. */
const NEEDED = /^(PATH|HOME|SSH_.*|SIGNALBOX_ASKPASS.*)$/

/** The values that ssh would use, by each option's name in lower case. Gives nothing if it cannot read the arguments. */
function readOptions(program: string, args: string[], env: Environment): Promise<string[][] | undefined> {
  const options = { env, timeout: CONFIG_DEADLINE_MS, windowsHide: true }
  return new Promise((resolve) => {
    // Any other failure comes again with the connection, which says why.
    execFile(program, ['-G', ...args], options, (_, stdout, stderr) =>
      resolve(/^usage: ssh/m.test(stderr) ? undefined : stdout.split(/\r?\n/).map((line) => line.split(' '))),
    ).stdin?.end()
  })
}

/**
 * How to run the user's ssh so that it sends no variable, lends no key, and accepts no changed host key.
 * Gives nothing for arguments that name no machine: ssh would take the remote command for one.
 */
export async function prepareSsh(
  program: string,
  own: string[],
  env: Environment,
): Promise<{ args: string[]; env: Environment } | undefined> {
  const configured = await readOptions(program, own, env)
  if (!configured) return undefined
  const valuesOf = (option: string) => configured.flatMap(([name, ...values]) => (name === option ? values : []))
  const isLax = valuesOf('stricthostkeychecking').includes('false')
  const isQuiet = valuesOf('loglevel').some((level) => /^(SILENT|QUIET|FATAL)$/.test(level))
  const options = [
    ...OPTIONS,
    ...(isLax ? ['StrictHostKeyChecking=accept-new'] : []),
    ...(isQuiet ? ['LogLevel=ERROR'] : []),
  ]
  // No option undoes a `SendEnv`, so ssh is not given what it would send.
  const sent = valuesOf('sendenv')
  const isSent = (name: string) => !NEEDED.test(name) && sent.some((pattern) => matchesGlob(name, pattern))
  return {
    args: [...options.flatMap((option) => ['-o', option]), ...own],
    env: Object.fromEntries(Object.entries(env).filter(([name]) => !isSent(name))),
  }
}
