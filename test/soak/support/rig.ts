// A rig is a host, a client that watches it, and a way to kill one part. The scenarios run on any rig.

import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { initRepository } from '../../support/git.ts'
import { listProcessesIn } from '../../support/processes-in.ts'
import { waitFor } from './kills.ts'

export const RELAY = /relay\.js$/
export const AGENT = /(streaming|spec)-agent\.mjs$/
/** All that a host at rest has: itself, and the far end of a link. */
const STANDING = [/ --serve$/, / --gateway /]

/** `commandOf` gives the command that runs a script of test/support. */
export const settingsWith = (commandOf) => ({
  // The agents and checks note what they do in the home folder, which a sandbox would not show them.
  sandbox: 'never',
  agents: {
    streaming: { command: commandOf('streaming-agent.mjs'), protocol: 'acp' },
    builds: { command: commandOf('spec-agent.mjs') },
  },
})

/** Keeps a client watching the newest sessions, as a user who opens each would. */
export function watchNewest(shown, call) {
  let watched = []
  return {
    again: () => call('watch', { sessions: watched }),
    hear(name, payload) {
      shown.hear(name, payload)
      if (name === 'transcript') void call('nextUpdates', {})
      if (name !== 'session' || watched.includes(payload.id)) return
      watched = [...watched.slice(-3), payload.id]
      void call('watch', { sessions: watched })
    },
  }
}

/**
 * Adds what all rigs share to the `parts` of one: `home`, `shown`, `call`, `listSessions`, `kill` and `recover`.
 * `kill` gives whether there was a victim, and `recover` resolves when calls work again.
 */
export function completeRig(parts) {
  const { home, call, ledger = join(home, 'ledger'), isOwnProcess = () => false } = parts
  const folder = join(home, 'shop')
  mkdirSync(folder)
  const repository = initRepository(folder, home)
  repository.commit({ '.gitignore': 'specs\n' })
  repository.identify()
  // On another machine the repository is another user's.
  writeFileSync(join(home, '.gitconfig'), '[safe]\ndirectory = *\n', { flag: 'a' })
  writeFileSync(ledger, '')

  return {
    /** Takes in what the client has heard, where that does not come by itself. */
    async look() {},
    /** Checks that the client has this text on its screen, if it has one. */
    async expectOnScreen() {},
    /** Hands the host's user what the test has written. */
    own() {},
    /** A path as a call spells it. */
    onHost: (path) => path,
    ...parts,
    folder,
    repository,

    async must(name, input = {}) {
      const reply = await call(name, input)
      if (!reply.ok) throw new Error(`${name} failed: ${reply.error}`)
      return reply.value
    },

    /** How often an agent or a command has noted this word. */
    timesNoted: (word) =>
      readFileSync(ledger, 'utf8')
        .split('\n')
        .filter((line) => line === word).length,

    /** Waits until no process is left but the host's own, and one for each of these patterns. */
    async expectOnly(...patterns) {
      let strays = []
      await waitFor(
        () => `these to end: ${JSON.stringify(strays)}`,
        () => {
          strays = listProcessesIn(home).filter((each) => !isOwnProcess(each))
          for (const pattern of [...STANDING, ...patterns]) {
            const allowed = strays.find(({ command }) => pattern.test(command))
            strays = strays.filter((each) => each !== allowed)
          }
          return strays.length === 0
        },
      )
    },
  }
}
