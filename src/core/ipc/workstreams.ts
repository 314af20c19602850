export const workstreamOperations = {}

export type WorkstreamEvents = Record<never, never>
