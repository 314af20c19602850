import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, vi } from 'vitest'
import { startServices } from '#main/host/api/services.ts'
import { openReader } from '#main/host/store/reader.ts'
import { pathsFor } from '#main/system/paths.ts'
import { NODE } from './plain-node.ts'
import { programPath } from './programs.ts'
import { scratchFolder } from './scratch.ts'

const ROOT = join(import.meta.dirname, '../..')
export const bundle = { script: programPath, resources: join(ROOT, 'resources') }

export const until = (read) => expect.poll(read)

/** Settings that run the fake agent, with these steps, as a plain command. */
export const fakeCommand = (...steps) => ({
  command: [NODE, join(ROOT, 'test/support/fake-agent.mjs'), ...steps],
})

/** Everything but the window, in a home folder of its own. `settings` may be a function of that folder. */
export async function startOwner(settings, options) {
  const home = scratchFolder()
  const folder = join(home, 'project')
  const paths = pathsFor({}, process.platform, home)
  for (const each of [folder, paths.config, paths.data]) mkdirSync(each, { recursive: true })
  writeFileSync(paths.settings, JSON.stringify(typeof settings === 'function' ? settings(home) : settings))
  vi.stubEnv('HOME', home)
  const services = (await startServices(paths, bundle, options)).value
  onTestFinished(async () => {
    await services.close()
    vi.unstubAllEnvs()
  })

  function read(what) {
    const reader = openReader(paths.database, bundle).value
    try {
      return what(reader)
    } finally {
      reader.close()
    }
  }

  return {
    ...services,
    home,
    folder,
    items: (id) => read((reader) => [...reader.items(id)]),
    async start(agent, more) {
      const session = (await services.sessions.create({ agent, folder, ...more })).value
      const { id } = session.view()
      return {
        ...session,
        id,
        status: () => session.view().status,
        items: () => read((reader) => [...reader.items(id)]),
        lines: (stream) =>
          read((reader) =>
            [...reader.lines(id)]
              .flat()
              .filter((line) => line.stream === stream)
              .map(({ text }) => text),
          ),
      }
    },
  }
}
