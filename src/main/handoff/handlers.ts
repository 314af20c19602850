import type { Services } from '../services.ts'

export function handoffHandlers(_services: Services) {
  return {}
}
