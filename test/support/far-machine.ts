// Another machine, for vitest and Playwright alike: a user with an empty home, behind a real sshd or a command.
// As root it is a user who exists only in a mount namespace. Anyone else can only sign in as themselves.

import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import {
  chmodSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { connect, createServer } from 'node:net'
import { tmpdir, userInfo } from 'node:os'
import { basename, dirname, join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'

/** The fixture needs sshd, /proc and util-linux. */
export const CAN_HOST = process.platform === 'linux'
export const TRANSPORTS = ['ssh', 'command']

const ROOT = fileURLToPath(new URL('../..', import.meta.url)).replace(/\/$/, '')
const IS_ROOT = process.getuid?.() === 0
const UID = 61_234

function isAlive(pid) {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'))
  } catch {
    return false
  }
}

function signal(pid, name) {
  if (pid && isAlive(pid)) process.kill(pid, name)
}

async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return server.address().port
}

/** The network between the two machines. */
async function startWire(port, delayMs) {
  const pairs = new Set()
  const wire = { isDown: false }
  const server = createServer({ noDelay: true }, (near) => {
    if (wire.isDown) return near.destroy()
    const far = connect({ port, host: '127.0.0.1', noDelay: true })
    const pair = { near, far, isSilent: false }
    pairs.add(pair)
    const later = (act) => (delayMs ? setTimeout(act, delayMs) : act())
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      from.on('data', (chunk) => later(() => pair.isSilent || to.write(chunk)))
      from.on('error', () => {}).on('close', () => later(() => pair.isSilent || to.destroy()))
    }
  })
  function cut() {
    for (const { near, far } of pairs) for (const socket of [near, far]) socket.destroy()
    pairs.clear()
  }
  return Object.assign(wire, {
    port: await listen(server),
    cut,
    silence() {
      for (const pair of pairs) pair.isSilent = true
    },
    close() {
      cut()
      server.close()
    },
  })
}

/** `transport` is one of `TRANSPORTS`. Only ssh has a `roundTripMs`. */
export async function startFarMachine(transport, { hasNode = true, roundTripMs = 0, passphrase = '' } = {}) {
  const top = realpathSync(mkdtempSync(join(tmpdir(), 'sb-far-')))
  chmodSync(top, 0o755)
  const at = (name) => join(top, name)
  const home = at('home')
  const user = IS_ROOT ? 'ada' : userInfo().username
  for (const folder of ['home', 'bin', 'repository', 'runtime']) mkdirSync(at(folder))
  const own = (path = home) => IS_ROOT && execFileSync('chown', ['-R', `${UID}:${UID}`, path])
  own()

  // The other user may not be able to read root's folders, so they are shown to it in another place.
  const { SIGNALBOX_TEST_FAR_NODE: plainNode, SIGNALBOX_TEST_ELECTRON: electron } = process.env
  const runtime = plainNode ?? dirname(electron)
  const there = (path) => (IS_ROOT ? path.replace(runtime, at('runtime')).replace(ROOT, at('repository')) : path)
  const script = (name, text) => writeFileSync(at(name), `#!/bin/sh\n${text}\n`, { mode: 0o755 })
  const runsNode = plainNode
    ? `exec ${there(join(plainNode, 'bin/node'))} "$@"`
    : `ELECTRON_RUN_AS_NODE=1 exec ${there(join(runtime, basename(electron)))} "$@"`
  script('node', runsNode)
  script('bin/node', hasNode ? runsNode : 'echo v18.20.0')
  for (const agent of ['claude', 'codex'])
    script(`bin/${agent}`, `exec ${there(join(ROOT, 'test/agents/node_modules/.bin', agent))} "$@"`)
  // A login shell that keeps this PATH, so that nothing of this machine's own is found.
  script('bin/login-shell', 'case "$*" in *-c*) for last; do :; done; exec /bin/sh -c "$last" ;; esac; exec /bin/sh')
  writeFileSync(at('passwd'), `${readFileSync('/etc/passwd', 'utf8')}${user}:*:${UID}:${UID}::${home}:/bin/sh\n`)
  const mounts = [
    `mount --bind ${at('passwd')} /etc/passwd`,
    `mount -o bind,ro '${ROOT}' ${at('repository')}`,
    `mount -o bind,ro '${runtime}' ${at('runtime')}`,
    'mount -t tmpfs -o mode=755 tmpfs /run',
    'mkdir /run/sshd',
    // A file there that a library looks for is then missing, not forbidden.
    `mount -t tmpfs -o mode=755 tmpfs '${userInfo().homedir}'`,
  ]
  script(
    'enter',
    IS_ROOT ? `exec unshare --mount sh -c "${mounts.join(' && ')} && exec \\"\\$@\\"" sh "$@"` : 'exec "$@"',
  )
  const variables = [`HOME=${home}`, `PATH=${at('bin')}:/usr/bin:/bin`, `SHELL=${at('bin/login-shell')}`]
  const asUser = IS_ROOT ? `setpriv --reuid ${UID} --regid ${UID} --clear-groups` : ''
  const banner = "printf 'Welcome!\\nNo line end'"

  const keygen = (name, secret = '') => {
    for (const file of [name, `${name}.pub`]) rmSync(at(file), { force: true })
    execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-a', '1', '-N', secret, '-f', at(name)])
  }

  async function startSshd() {
    keygen('host-key')
    keygen('key', passphrase)
    const free = createServer()
    const port = await listen(free)
    await once(free.close(), 'close')
    const config = [
      `ListenAddress 127.0.0.1:${port}`,
      `HostKey ${at('host-key')}`,
      `AuthorizedKeysFile ${at('key.pub')}`,
      `AllowUsers ${user}`,
      `SetEnv ${variables.join(' ')}`,
      `ForceCommand cd; ${banner}; exec $SSH_ORIGINAL_COMMAND`,
      ...['PidFile none', 'StrictModes no', 'UsePAM no', 'PermitUserRC no', 'AcceptEnv *'],
      ...['PasswordAuthentication no', 'KbdInteractiveAuthentication no', 'KexAlgorithms curve25519-sha256'],
    ]
    writeFileSync(at('sshd_config'), config.join('\n'))
    const sshd = spawn(at('enter'), ['/usr/sbin/sshd', '-D', '-e', '-f', at('sshd_config')], {
      stdio: ['ignore', 'ignore', 'pipe'],
    })
    await new Promise((resolve, reject) => {
      let said = ''
      sshd.stderr.on('data', (chunk) => {
        said += chunk
        if (said.includes('Server listening')) resolve()
      })
      sshd.once('exit', () => reject(new Error(`sshd ended: ${said}`)))
    })
    const wire = await startWire(port, roundTripMs / 2)
    writeFileSync(at('known_hosts'), `devbox ${readFileSync(at('host-key.pub'), 'utf8')}`)
    const client = [
      ...['Host devbox', 'HostName 127.0.0.1', `Port ${wire.port}`, `User ${user}`, 'HostKeyAlias devbox'],
      ...[`IdentityFile ${at('key')}`, 'IdentitiesOnly yes', 'IdentityAgent none'],
      ...[`UserKnownHostsFile ${at('known_hosts')}`, 'GlobalKnownHostsFile none\n'],
    ]
    writeFileSync(at('ssh_config'), client.join('\n'))
    return { sshd, wire, settings: { ssh: ['-F', at('ssh_config'), 'devbox'] } }
  }

  function writeCommand() {
    // Each program takes the place of the one before, so this pid ends up as the gateway's.
    const lines = [
      `[ -e ${at('down')} ] && { echo 'No such container' >&2; exit 1; }`,
      `echo $$ >>${at('carriers')}`,
      banner,
    ]
    script('exec', [...lines, `cd ${home}; exec ${at('enter')} ${asUser} env ${variables.join(' ')} "$@"`].join('\n'))
    return { settings: { command: [at('exec')] } }
  }

  const { sshd, wire, settings } = transport === 'ssh' ? await startSshd() : writeCommand()
  const carriers = () =>
    existsSync(at('carriers')) ? readFileSync(at('carriers'), 'utf8').split('\n').map(Number) : []
  const data = join(home, '.local/share/signalbox')

  function cut() {
    if (wire) return wire.cut()
    const pids = carriers()
    rmSync(at('carriers'), { force: true })
    for (const pid of pids) signal(pid, 'SIGKILL')
  }

  /** The process id of the host there, while one runs. */
  function hostPid() {
    const file = join(data, 'host.json')
    const pid = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')).pid : undefined
    return pid !== process.pid && isAlive(pid) ? pid : undefined
  }

  function write(path, content) {
    mkdirSync(dirname(join(home, path)), { recursive: true })
    writeFileSync(join(home, path), content)
    own()
    return join(home, path)
  }

  return {
    /** Its entry under `hosts`. */
    settings,
    home,
    data,
    builds: join(home, '.local/share/signalbox-host/builds'),
    uid: IS_ROOT ? UID : process.getuid(),
    /** A Node that is new enough, whatever is on its PATH. */
    node: at('node'),
    at,
    there,
    write,
    hostPid,
    cut,
    /** Hands the user what the test has put in the home folder. */
    own,
    configure: (value) => write('.config/signalbox/settings.json', JSON.stringify(value)),

    /** Open links carry nothing more, and never close. */
    silence() {
      if (wire) wire.silence()
      else for (const pid of carriers()) signal(pid, 'SIGSTOP')
    },

    /** While it is down, no new link can be made. */
    setDown(isDown) {
      if (wire) wire.isDown = isDown
      else if (isDown) writeFileSync(at('down'), '')
      else rmSync(at('down'))
      if (isDown) cut()
    },

    /** Sshd reads its key anew for each connection. */
    changeHostKey: () => keygen('host-key'),

    async dispose() {
      wire?.close()
      cut()
      sshd?.kill()
      const pid = hostPid()
      signal(pid, 'SIGTERM')
      while (pid && isAlive(pid)) await delay(20)
      rmSync(top, { recursive: true, force: true, maxRetries: 5 })
    },
  }
}
