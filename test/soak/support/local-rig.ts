import { listProcessesIn } from '../../support/processes-in.ts'
import { expectSound, prepareHost, signal } from './host-process.ts'
import { waitFor } from './kills.ts'
import { AGENT, completeRig, RELAY, watchNewest } from './rig.ts'
import { createShown } from './shown.ts'

/** A host on this machine, with no window. The victim is the `host`, a `relay` or an `agent`. */
export async function startLocalRig(victim) {
  const { home, paths, start, allEnded } = await prepareHost()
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
    among.find(({ command }) => ({ relay: RELAY, agent: AGENT })[victim].test(command))

  const rig = completeRig({
    home,
    shown,
    call,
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
