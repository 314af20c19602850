/** With this as its only argument, the command line runs as a detached host. */
export const SERVE_FLAG = '--serve'

/** With this and a line to print first, it is the far end of a tunnel, on its stdin and stdout. */
export const GATEWAY_FLAG = '--gateway'

/** With this and a parsed command line as JSON, it runs a subcommand for a client on another machine. */
export const RELAYED_FLAG = '--relayed'
