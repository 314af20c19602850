import type { HostOperation, InputOf, ReplyOf } from '#core/contract/contract.ts'
import type { Result } from '#core/result.ts'
import type { Connection } from './connection.ts'

export interface Caller {
  connection: Connection
  /** Aborts when the client withdraws the call. A client on a socket also does so by going away. */
  signal: AbortSignal
}

export type Handlers = {
  [Name in HostOperation]: (
    input: InputOf<Name>,
    caller: Caller,
  ) => Result<ReplyOf<Name>> | Promise<Result<ReplyOf<Name>>>
}
