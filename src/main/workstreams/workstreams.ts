import { fail } from '#core/result.ts'
import type { BaseServices } from '../services.ts'
import type { Workstreams } from './service.ts'

export type { Workstreams }

export async function openWorkstreams(_services: BaseServices): Promise<Workstreams> {
  const unavailable = async () => fail('Workstreams cannot run in this build.')
  return {
    inspect: unavailable,
    start: unavailable,
    startSession: unavailable,
    list: () => [],
    onChange: () => () => {},
    onRemove: () => () => {},
    stop: unavailable,
    retry: unavailable,
    approve: unavailable,
    reject: unavailable,
    merge: unavailable,
    diff: unavailable,
    texts: unavailable,
    cleanup: unavailable,
    preparation: unavailable,
    setPreparation: unavailable,
    async close() {},
  }
}
