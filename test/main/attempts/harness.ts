import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { startServices } from '#main/host/api/services.ts'
import { serveContract } from '../../support/contract.ts'
import { initRepository } from '../../support/git.ts'
import { startModelServer } from '../../support/model-server/index.ts'
import { NODE, startHelpersWithNode } from '../../support/plain-node.ts'
import { startOwner } from '../../support/services.ts'

const SPEC_AGENT = join(import.meta.dirname, '../../support/spec-agent.mjs')

/** A repository, and a host with these real CLIs and with `scripted`, which runs the shell lines of its prompt. */
export async function startProject(profiles = [], sandbox = 'never') {
  if (sandbox === 'never' && profiles.length === 0) startHelpersWithNode()
  const scripts = {}
  const model = await startModelServer(scripts)
  onTestFinished(model.close)
  const owner = await startOwner((home) => ({
    sandbox,
    agents: {
      scripted: { command: [NODE, SPEC_AGENT] },
      absent: { command: [join(home, 'no-such-agent')] },
      ...Object.fromEntries(profiles.map(({ type, env }) => [type, { env: env(home, model.url) }])),
    },
  }))
  const repository = initRepository(owner.folder, owner.home)
  repository.identify()
  repository.commit({ '.gitignore': '*.log\n', 'notes.txt': 'one\ntwo\nthree\n', 'old.txt': 'old\n' })
  let services = owner
  let client = await (await serveContract(owner))()

  return {
    ...repository,
    scripts,
    model,
    home: owner.home,
    folder: owner.folder,
    services: () => services,
    call: (name, input) => client.call(name, input),
    must: (name, input) => client.must(name, input),
    view: (id) => services.sessions.get(id).value.view(),

    async restart() {
      await services.close()
      services = (await startServices(owner.paths, owner.bundle)).value
      onTestFinished(services.close)
      client = await (await serveContract(services))()
    },
  }
}
