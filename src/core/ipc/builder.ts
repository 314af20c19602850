export const builderOperations = {}
