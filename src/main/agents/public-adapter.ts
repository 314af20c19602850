import type { Adapter, AdapterConfig } from '#adapters/public.ts'
import { createAdapter } from '#adapters/registry.ts'
import type { SessionHost } from '#adapters/runs/host.ts'
import { fail } from '#core/result.ts'
import type { Catalog } from './catalog.ts'

const NO_TURNS: SessionHost = {
  open: async ({ agent }) => fail(`“${agent}” runs in a terminal, so only a person can use it. Choose another agent.`),
}

/** Any agent of the catalog as a program drives it, with the capabilities that its addon declares. */
export function publicAdapter(
  catalog: Catalog,
  sessions: SessionHost,
  type: string,
  credentials?: Omit<AdapterConfig, 'type' | 'agents' | 'host'>,
): Adapter {
  const host = catalog.isTerminal(type) ? NO_TURNS : sessions
  const adapter = createAdapter({ ...credentials, type, agents: catalog.definitions(), host })
  const capabilities = catalog.declared(type)?.capabilities
  if (!capabilities) return adapter
  return {
    ...adapter,
    capabilities: [...capabilities],
    hasCapabilities: (required) => required.every((capability) => capabilities.includes(capability)),
  }
}
