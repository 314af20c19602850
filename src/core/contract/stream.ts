// The contract over a stream is JSON-RPC. An operation is a request under its own name, whose result is `{ value }`.
// An event is a notification under its own name, with `{ payload }`. A failure is an error whose data is its code.

import { z } from 'zod'

/** A client's first request. Nothing else is answered before it. */
export const GREETING = 'greeting'

/** Not strict, so that a later release's greeting can still be told that it is of another version. */
export const greeting = z.object({
  version: z.string(),
  token: z.string(),
  kind: z.enum(['app', 'subcommand']),
  pid: z.int(),
  agentSession: z.string().optional(),
  /** The client is on another machine, and `pid` is its gateway's. */
  isRemote: z.boolean().optional(),
})
export type Greeting = z.infer<typeof greeting>

/** A notification from a client, with `{ held }`. A tunnel has room for megabytes, so a full stream would say it too late. */
export const HOLD_EVENTS = 'holdEvents'

/** JSON-RPC keeps the numbers from -32768 to -32000 for itself. */
export const FAILED_OPERATION = 1
