import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { claudeEnv } from '../../support/claude-env.ts'
import { CAN_HOST, startFarMachine } from '../../support/far-machine.ts'
import { initRepository } from '../../support/git.ts'
import { test as base, STREAMING_AGENT } from './machine.ts'

/** `addFar` starts another machine, with the project `api`, and with Claude Code on the same scripted model. */
export const test = base.extend({
  addFar: async ({ machine }, use) => {
    base.skip(!CAN_HOST, 'The other machine needs Linux.')
    const started = []
    await use(async (transport, { files = { 'README.md': '# API\n' }, ...options } = {}) => {
      const far = await startFarMachine(transport, options)
      started.push(far)
      const folder = join(far.home, 'api')
      mkdirSync(folder)
      const repository = initRepository(folder, far.home)
      repository.identify()
      repository.commit(files)
      const { PATH: _, ...env } = claudeEnv(far.home, machine.model.url)
      const script = (path) => [far.node, far.there(path)]
      const streaming = { command: script(STREAMING_AGENT), protocol: 'acp' }
      const builds = { command: script(join(STREAMING_AGENT, '../spec-agent.mjs')) }
      // A spec can then signal through the home folder.
      far.configure({ sandbox: 'never', agents: { claude_local: { env }, streaming, builds } })
      return { ...far, folder }
    })
    for (const far of started) {
      // The app would otherwise start the host there again.
      far.setDown(true)
      await far.dispose()
    }
  },
})
