// The contract over a stream is JSON-RPC. An operation is a request under its own name, whose result is `{ value }`.
// An event is a notification under its own name, with `{ payload }`. A failure is an error whose data is its code.

/** A client's first request. Nothing else is answered before it. */
export const GREETING = 'greeting'

/** A notification from a client, with `{ held }`. A tunnel has room for megabytes, so a full stream would say it too late. */
export const HOLD_EVENTS = 'holdEvents'

/** JSON-RPC keeps the numbers from -32768 to -32000 for itself. */
export const FAILED_OPERATION = 1
