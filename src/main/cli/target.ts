import { LOCAL } from '#core/hosts.ts'
import type { Result } from '#core/result.ts'
import type { Client } from '../client/client.ts'

/** The host that this process's one subcommand is about. */
interface Target {
  /** As the user's settings name it. */
  name: string
  /** Set if it is on another machine than this process. */
  connect?(): Promise<Result<Client>>
  /** Likewise. It makes a new link, after one was lost, and keeps trying for some minutes. */
  reconnect?(signal: AbortSignal): Promise<Result<Client>>
}

let current: Target = { name: LOCAL }

export const target = (): Target => current

export function setTarget(chosen: Target): void {
  current = chosen
}
