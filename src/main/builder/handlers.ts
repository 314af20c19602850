import type { Handlers } from '../api/handlers.ts'
import type { Services } from '../services.ts'

export function builderHandlers(_services: Services) {
  return {} satisfies Partial<Handlers>
}
