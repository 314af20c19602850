import { BUILDER } from '#core/builder.ts'
import { fail, ok } from '#core/result.ts'
import { readAddress } from '../agents/builder/address.ts'
import { childEnvironment } from '../processes/environment.ts'
import type { Handlers } from './handlers.ts'
import type { Services } from './services.ts'

export function builderHandlers({ builder, catalog, settings }: Pick<Services, 'builder' | 'catalog' | 'settings'>) {
  const environment = async () =>
    childEnvironment(await catalog.loginEnvironment(), settings.current().agents[BUILDER]?.env)

  return {
    builderStatus: async () => ok(await builder.status(await environment())),
    setBuilderKey: async ({ key }) => builder.setKey(key, await environment()),

    configureBuilder({ settings: own }) {
      const address = own.address === undefined ? ok(undefined) : readAddress(own.address)
      return address.ok ? settings.update(['builder'], { ...own, address: address.value }) : address
    },

    async listBuilderModels() {
      const setup = await builder.setupIn(await environment())
      if (!setup.ok) return setup
      // The client library is large.
      const { connect } = await import('../agents/builder/endpoint.ts')
      const listed = await connect(setup.value).listModels()
      return listed.ok ? listed : fail(listed.error.message)
    },
  } satisfies Partial<Handlers>
}
