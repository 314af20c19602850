import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { listProcessesIn } from '../../support/processes-in.ts'
import { expectSound, prepareHost, SETTINGS, signal } from './host-process.ts'
import { waitFor } from './kills.ts'
import { AGENT, completeRig, RELAY, watchNewest } from './rig.ts'
import { createShown } from './shown.ts'

/** A confined agent can write only in its project. */
const confinedLedger = (home) => join(home, 'shop/ledger')

function confinedSettings(home) {
  const streaming = { ...SETTINGS.agents.streaming, env: { LEDGER: confinedLedger(home) } }
  return { sandbox: 'always', agents: { streaming } }
}

const SANDBOX_PART = /bwrap|socat|apply-seccomp/

/** What a killed relay leaves behind has no relay above it. */
function isOfLivingSandbox({ pid, command }) {
  if (!SANDBOX_PART.test(command)) return false
  try {
    for (let above = pid; above > 1; ) {
      above = Number(/^PPid:\s+(\d+)/m.exec(readFileSync(`/proc/${above}/status`, 'utf8'))[1])
      if (RELAY.test(readFileSync(`/proc/${above}/cmdline`, 'utf8').slice(0, -1))) return true
    }
  } catch {
    // It has just ended, and the next look will not list it.
  }
  return false
}

/** A host on this machine, with no window. The victim is the `host`, a `relay` or an `agent`. */
export async function startLocalRig(victim, { isConfined = false } = {}) {
  const { home, paths, start, allEnded } = await prepareHost(isConfined ? confinedSettings : SETTINGS)
  const shown = createShown()
  const call = (name, input = {}) => client.call(name, input)
  const watcher = watchNewest(shown, call)
  let host = null
  let client = null
  let tree = []

  async function startAndWatch() {
    host = start()
    client = await host.connect()
    client.onAny(({ name, payload }) => watcher.hear(name, payload))
    await call('subscribe', { topics: ['sessions'] })
    await watcher.again()
    shown.hear('hostSnapshot', { sessions: (await call('listSessions')).value })
  }
  await startAndWatch()

  const findVictim = (among = listProcessesIn(home)) =>
    among.find(({ command }) => ({ relay: RELAY, agent: AGENT })[victim].test(command) && !SANDBOX_PART.test(command))

  const rig = completeRig({
    home,
    shown,
    call,
    ...(isConfined && { ledger: confinedLedger(home), isOwnProcess: isOfLivingSandbox }),
    listSessions: () => rig.must('listSessions'),
    hasVictim: () => victim === 'host' || findVictim() !== undefined,
    expectSound: () => expectSound(paths.database),

    kill() {
      if (victim === 'host') return host.child.kill('SIGKILL')
      tree = listProcessesIn(home).filter(({ pid }) => pid !== host.child.pid)
      const found = findVictim(tree)
      return found !== undefined && signal(found.pid, 'SIGKILL')
    },

    async recover() {
      if (victim !== 'host') {
        const left = () => listProcessesIn(home).filter(({ pid }) => tree.some((each) => each.pid === pid))
        return waitFor(
          () => `these to end: ${JSON.stringify(left())}`,
          () => left().length === 0,
        )
      }
      // Before the next host starts, so that it cannot be the one that ends them.
      await Promise.all([host.exited, client.closed, allEnded()])
      await startAndWatch()
    },
  })
  return rig
}
