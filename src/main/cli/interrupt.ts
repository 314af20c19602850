const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const

/**
 * Aborts when the user asks the command to stop. The listeners stay for the life of the process:
 * one Ctrl-C arrives twice, from the terminal and from the launcher, and the second must not cut the ending short.
 */
export function interruption(): AbortSignal {
  const controller = new AbortController()
  for (const name of SIGNALS) process.on(name, () => controller.abort())
  return controller.signal
}
