export const changesOperations = {}
