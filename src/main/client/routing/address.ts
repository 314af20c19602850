import { hostOf, withoutHost } from '#core/hosts.ts'
import { fail, type Reply } from '#core/result.ts'

/** The fields of a call's input that say which host it is for. */
const REFERENCES = [
  'session',
  'terminal',
  'batch',
  'rule',
  'replacing',
  'project',
  'folder',
  'specs',
  'specsFolder',
  'worktree',
]

export interface Addressed {
  /** Missing for this machine. */
  host?: string
  /** With its ids and folders as that host knows them. */
  input: Record<string, unknown>
}

/** Finds a call's host by its ids and folders. `named` is the one that the caller has named, if any. */
export function addressOf(input: object, isHost: (name: string) => boolean, named?: string): Reply<Addressed> {
  if (named !== undefined && !isHost(named)) return fail(`There is no host ${named}.`, 'not-found')
  const own: Record<string, unknown> = { ...input }
  let host = named
  for (const field of REFERENCES) {
    const reference = own[field]
    if (typeof reference !== 'string') continue
    const its = hostOf(reference.trimStart())
    if (its === undefined || !isHost(its)) continue
    if (host !== undefined && host !== its) return fail(`${reference} is not on ${host}.`, 'invalid')
    host = its
    // As for scp, nothing after the colon is the home folder.
    own[field] = withoutHost(reference.trimStart()) || '~'
  }
  return { ok: true, value: { host, input: own } }
}
