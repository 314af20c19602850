export const historyOperations = {}

export type HistoryEvents = Record<never, never>
