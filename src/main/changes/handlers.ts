import type { Services } from '../services.ts'

export function changesHandlers(_services: Services) {
  return {}
}
