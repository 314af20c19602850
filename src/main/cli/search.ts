import { realpath } from 'node:fs/promises'
import { styleText } from 'node:util'
import { fail, ok, type Result } from '#core/result.ts'
import type { Hit, SearchQuery } from '#core/search/query.ts'
import type { SessionRecord } from '#core/session/session.ts'
import { findSession } from '../client/find.ts'
import type { Reader } from '../host/store/reader.ts'
import type { Bundle } from '../system/bundle.ts'
import { isWithin } from '../system/files/folder.ts'
import type { Paths } from '../system/paths.ts'
import { complain, FAILURE, plain, print } from './output.ts'
import type { SearchRequest } from './search-arguments.ts'
import { withReader } from './stored.ts'

/** A hit as scripts see it. These names are public. */
function describeHit(hit: Hit, { title, agent, folder }: SessionRecord) {
  const { session, item, kind, line, matches, before, match, after, step = null } = hit
  const time = new Date(hit.ts).toJSON()
  return { session, title, agent, folder, item, time, kind, step, line, matches, text: before + match + after, match }
}

const heading = ({ id, title, agent, folder }: SessionRecord) =>
  `${styleText('bold', plain(title || '(untitled)'))}  ${plain([id, agent, folder].join('  '))}\n`

function hitLine({ kind, before, match, after }: Hit): string {
  const shown = (text: string) => plain(text.replace(/[\t\n\r]/g, ' '))
  return `  ${styleText('dim', kind.padEnd(7))}  ${shown(before)}${styleText('inverse', shown(match))}${shown(after)}\n`
}

/** A filter that fits no session is a slip more often than not, and must not pass for a search that found nothing. */
async function checkFilters(reader: Reader, query: SearchQuery): Promise<Result<SearchQuery>> {
  const sessions = reader.sessions()
  const session = query.session === undefined ? ok(undefined) : findSession(sessions, query.session)
  if (!session.ok) return session

  const agents = [...new Set(sessions.map(({ agent }) => agent))].sort()
  const agent = agents.find((known) => known.toLowerCase() === query.agent?.toLowerCase())
  if (query.agent !== undefined && !agent) {
    return fail(`No session has the agent ${query.agent}. Those in use: ${agents.join(', ') || 'none'}.`)
  }

  const typed = query.folder
  const spellings = typed ? [typed, await realpath(typed).catch(() => typed)] : []
  const folder = spellings.find((path) => sessions.some((each) => isWithin(path, each.folder)))
  if (typed && !folder) return fail(`No session is in ${typed} or below it. \`signalbox sessions\` lists them.`)
  return ok({ ...query, session: session.value?.id, agent, folder })
}

/** Prints hits as they are found. Like grep, it exits 1 if there are none. */
export function search(
  paths: Paths,
  { query, limit, offset }: SearchRequest,
  json: boolean,
  bundle?: Bundle,
): Promise<number> {
  async function printHits(reader: Reader): Promise<number> {
    const checked = await checkFilters(reader, query)
    if (!checked.ok) return complain(plain(checked.error))
    const sessions = new Map(reader.sessions().map((session) => [session.id, session]))
    let skipped = 0
    let printed = 0
    let last: SessionRecord | undefined
    for await (const hit of reader.search(checked.value)) {
      const session = hit && sessions.get(hit.session)
      if (!hit || !session || skipped++ < offset) continue
      if (json) await print(`${last ? ',' : '['}\n  ${JSON.stringify(describeHit(hit, session))}`)
      else if (session === last) await print(hitLine(hit))
      else await print((last ? '\n' : '') + heading(session) + hitLine(hit))
      last = session
      if (++printed === limit) break
    }
    if (json) await print(last ? '\n]\n' : '[]\n')
    else if (printed === 0) process.stderr.write('No matches.\n')
    if (printed === limit) process.stderr.write(`There may be more: --offset ${offset + limit} goes on from here.\n`)
    return printed > 0 ? 0 : FAILURE
  }
  return withReader(paths, printHits, bundle)
}
