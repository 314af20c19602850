import { join } from 'node:path'
import { ok } from '#core/result.ts'
import type { Handlers } from './handlers.ts'
import type { Services } from './services.ts'

const PARSER_PATH = /^\/api\/adapters\/([\w.-]+)\/ui-parser\.js$/

export function addonHandlers({ addons, bundle }: Pick<Services, 'addons' | 'bundle'>) {
  return {
    examplesFolder: () => ok(join(bundle.resources, 'addons')),
    inspectAddon: ({ folder }) => addons.inspect(folder),
    installAddon: ({ folder, link, target }) => addons.install(folder, link, target),
    assignAddon: ({ addon, target }) => addons.assign(addon, target),
    enableAddon: ({ addon, enabled }) => addons.enable(addon, enabled),
    removeAddon: ({ addon }) => addons.remove(addon),
    acknowledgeAddon: ({ addon }) => addons.acknowledge(addon),
    setSafeMode: ({ on }) => ok(addons.setSafeMode(on)),

    addonFile({ path, version }) {
      const agent = PARSER_PATH.exec(path)?.[1]
      if (agent === undefined) return ok(addons.asset(path) ?? null)
      const parser = addons.parserFor(agent)
      if (!parser || (version ?? parser.version) !== parser.version) return ok(null)
      // As plain text, the page could never run it.
      return ok({ body: parser.source, type: 'text/plain; charset=utf-8' })
    },
  } satisfies Partial<Handlers>
}
