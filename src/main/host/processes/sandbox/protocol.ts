// What the host and an enclosure say to each other. An enclosure is the code around one confined process. It runs
// outside the sandbox, in the relay or in confine.ts.
import { NotificationType, RequestType, RequestType0 } from 'vscode-jsonrpc/node'
import type { Listener } from '../listeners.ts'
import type { SandboxPlan } from './plan.ts'

export interface Destination {
  host: string
  port: number
}

export interface WriteAttempt {
  path: string
  makesFolder: boolean
  /** False for a write that is reported only because its name is watched. */
  isRefused: boolean
}

// The enclosure sends these.
export const GET_PLAN = new RequestType0<SandboxPlan, void>('getPlan')
export const MAY_CONNECT = new RequestType<Destination, boolean, void>('mayConnect')
export const WROTE = new NotificationType<WriteAttempt>('wrote')
/** Writes came so fast that reports may have been lost, since this time in epoch milliseconds. */
export const FLOODED = new NotificationType<{ since: number }>('flooded')
/** The ports of this machine's `localhost` that the sandbox's own should lead to. No sandbox needs another's proxy. */
export const PORTS_OUTSIDE = new RequestType<{ proxyPort?: number }, number[], void>('portsOutside')

/** The host sends this, with a time in epoch milliseconds. */
export const HAS_TEMPORARY_FILES = new RequestType<{ since: number }, boolean, void>('hasTemporaryFiles')
/** The host sends this with those ports, and gets the servers inside that can now be reached from outside. */
export const JOIN_PORTS = new RequestType<{ outside: number[] }, Listener[], void>('joinPorts')
