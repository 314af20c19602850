import type { DatabaseSync } from 'node:sqlite'
import type { Hit, SearchQuery } from '#core/search/query.ts'
import type { SessionRecord } from '#core/session/session.ts'
import type { Item, ItemId } from '#core/transcript/item.ts'
import { isWithin } from '../../../system/files/folder.ts'
import type { Statements } from '../statements.ts'
import { createCandidates, type Sieve } from './candidates.ts'
import { hitIn, needleOf } from './hits.ts'

/** Some of a session's items: those that may match, the newest first, with `undefined` for a break. */
interface Part {
  candidates: Iterable<ItemId | undefined>
  whole(id: ItemId): Item | undefined
}

/** Where the items are. The host and a mere reader come by them in different ways. */
export interface Corpus {
  sessions(): SessionRecord[]
  /** The newest first. */
  parts(session: string, sieve: Sieve): Iterable<Part> | AsyncIterable<Part>
}

/** Yields `undefined` often, so that its reader can pause it or let go of it at any time. */
export type Search = AsyncGenerator<Hit | undefined, void>

function isWanted(record: SessionRecord, { session, agent, folder }: SearchQuery): boolean {
  return (
    (session === undefined || record.id === session) &&
    (agent === undefined || record.agent === agent) &&
    (folder === undefined || isWithin(folder, record.folder))
  )
}

function parentsOf({ parent }: Item, part: Part): ItemId[] {
  const parents: ItemId[] = []
  for (let id = parent; id && !parents.includes(id); id = part.whole(id)?.parent) parents.unshift(id)
  return parents
}

/** Searches the session that was active last first, and each from its newest item back. */
export function createFinder(db: DatabaseSync, sql: Statements, corpus: Corpus) {
  const sieveFor = createCandidates(db, sql)

  return async function* find(query: SearchQuery): Search {
    const needle = needleOf(query.text)
    const sieve = sieveFor(needle, query.kinds)
    for (const { id: session } of corpus.sessions().filter((record) => isWanted(record, query))) {
      for await (const part of corpus.parts(session, sieve)) {
        for (const id of part.candidates) {
          const item = id === undefined ? undefined : part.whole(id)
          const hit = item && hitIn(item, needle, query.kinds)
          yield hit && { ...hit, session, parents: parentsOf(item, part) }
        }
      }
    }
  }
}
