export const InboxCount = () => null
