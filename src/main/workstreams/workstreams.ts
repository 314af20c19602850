import type { BaseServices } from '../services.ts'

export type Workstreams = Awaited<ReturnType<typeof openWorkstreams>>

export async function openWorkstreams(_services: BaseServices) {
  return { async close(): Promise<void> {} }
}
