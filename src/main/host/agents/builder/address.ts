import { fail, ok, type Result } from '#core/result.ts'
import type { BuilderSettings } from '#core/settings.ts'
import type { Environment } from '../../processes/environment.ts'

/** A server that is named by a port, a number or a local name seldom has a certificate. */
const NEARBY = /^(?:[^/]*:\d+|[\d.]+|\[.*\]|[^./]+|[^/]*\.local)(?:\/|$)/i

/** The base of the API, from an address as people paste it: with no scheme, no `/v1`, or the whole path of a call. */
export function readAddress(typed: string): Result<string> {
  const text = typed.trim().replace(/^(["'])(.*)\1$/, '$2')
  const url = URL.parse(text.includes('://') ? text : `${NEARBY.test(text) ? 'http' : 'https'}://${text}`)
  // The text is not repeated: it may be a key in the wrong field.
  if (!url || !/^https?:$/.test(url.protocol))
    return fail('The builder’s address must be a web address, such as http://localhost:11434/v1.')
  if (url.username || url.password || url.search)
    return fail('The builder’s address cannot hold a password or a query. Give the key by itself.')
  return ok(url.origin + (url.pathname.replace(/(?:\/chat\/completions|\/models)?\/*$/, '') || '/v1'))
}

/** There is no default, so that a project's files go nowhere that the user did not name. */
export function findAddress(settings: BuilderSettings | undefined, env: Environment): Result<string> {
  const typed = settings?.address ?? env.OPENAI_BASE_URL
  return typed ? readAddress(typed) : fail('The builder needs the address of a model server. Set it in Settings.')
}
