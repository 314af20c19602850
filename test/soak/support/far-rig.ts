import { join } from 'node:path'
import { openDesk } from '../../support/desk.ts'
import { farAgent, farMachine } from '../../support/far-host.ts'
import { startOwner } from '../../support/services.ts'
import { expectSound } from './host-process.ts'
import { waitFor } from './kills.ts'
import { completeRig, settingsWith, watchNewest } from './rig.ts'
import { createShown } from './shown.ts'

/** A host on another machine. The victim is the link to it. */
export async function startFarRig(transport) {
  const far = await farMachine(transport)
  far.configure(settingsWith((script) => farAgent(far, script).command))
  const desk = await openDesk(await startOwner({}), { devbox: far.settings })
  const shown = createShown()
  const call = (name, input = {}) => desk.call(name, input, 'devbox')
  const watcher = watchNewest(shown, call)
  desk.onEvent(({ name, payload }) => watcher.hear(name, payload))
  const connection = () => desk.fleet.get('devbox')
  const answers = () => waitFor('the link', async () => (await call('importStatus')).ok)
  await answers()
  let snapshots = null

  const rig = completeRig({
    home: far.home,
    shown,
    call,
    own: far.own,
    onHost: (path) => `devbox:${path}`,
    hasVictim: () => true,
    expectSound: () => expectSound(join(far.data, 'signalbox.db')),

    async listSessions() {
      const { value: client } = await connection().connect()
      return (await client.call('listSessions', {}).finally(client.close)).value
    },

    kill() {
      snapshots = desk.heard('hostSnapshot').length
      far.cut()
      return true
    },

    async recover() {
      // The page is given one list when the link is lost, and another when it has caught up.
      await waitFor('the page to catch up', () => desk.heard('hostSnapshot').length >= snapshots + 2)
      await answers()
    },
  })
  far.own()
  return rig
}
