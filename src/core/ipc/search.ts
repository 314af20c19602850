export const searchOperations = {}

export type SearchEvents = Record<never, never>
