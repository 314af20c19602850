import { z } from 'zod'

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
