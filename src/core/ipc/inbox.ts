export const inboxOperations = {}
