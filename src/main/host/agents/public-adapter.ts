import type { Adapter, AdapterConfig } from '#adapters/adapter.ts'
import { createAdapter } from '#adapters/registry.ts'
import type { SessionHost } from '#adapters/runs/host.ts'
import { fail } from '#core/result.ts'
import type { Catalog } from './catalog.ts'

const NO_TURNS: SessionHost = {
  open: async ({ agent }) => fail(`“${agent}” runs in a terminal, so only a person can use it. Choose another agent.`),
}

/** Any agent of the catalog as a program drives it. */
export function publicAdapter(
  catalog: Catalog,
  sessions: SessionHost,
  type: string,
  credentials?: Omit<AdapterConfig, 'type' | 'agents' | 'host'>,
): Adapter {
  const host = catalog.isTerminal(type) ? NO_TURNS : sessions
  return createAdapter({ ...credentials, type, agents: catalog.definitions(), host })
}
