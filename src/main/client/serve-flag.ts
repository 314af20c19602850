/** With this as its only argument, the command line runs as a detached host. */
export const SERVE_FLAG = '--serve'
