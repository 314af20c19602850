import type { Services } from '../services.ts'

export function inboxHandlers(_services: Services) {
  return {}
}
