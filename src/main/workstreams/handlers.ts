import type { Send } from '../api/api.ts'
import type { Handlers } from '../api/handlers.ts'
import type { Services } from '../services.ts'

export function workstreamHandlers(_services: Services, _send: Send) {
  return {} satisfies Partial<Handlers>
}
