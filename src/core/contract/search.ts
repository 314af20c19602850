import { z } from 'zod'
import { type Excerpt, type Found, KINDS, MAX_SEARCH_CHARS, type SearchQuery } from '../search/query.ts'
import { id, takes } from './operation.ts'

const searchText = z.string().min(1).max(MAX_SEARCH_CHARS)

const searchQuery: z.ZodType<SearchQuery> = z.strictObject({
  text: searchText,
  session: z.string().max(128).optional(),
  folder: z.string().max(4096).optional(),
  agent: z.string().max(128).optional(),
  kinds: z.array(z.enum(KINDS)).max(KINDS.length).optional(),
})

/** Sizes are in bytes. */
export interface DatabaseUsage {
  /** On disk, with the write-ahead log. What the other parts leave of it is bookkeeping. */
  total: number
  logs: number
  transcripts: number
  index: number
  /** Each with its share of the index, the largest first. */
  sessions: { id: string; bytes: number }[]
}

/** What the data folder holds beside the database. */
export interface FolderUsage {
  folder: string
  entries: { name: string; bytes: number }[]
}

export const searchOperations = {
  /** One slice of a search, which the page names. The first call brings the query. */
  search: takes({ search: id, limit: z.int().min(1).max(1000), query: searchQuery.optional() }).gives<Found>(),
  endSearch: takes({ search: id }).gives(),
  unindexedItems: takes({}).gives<number>(),
  /** One of an item's matches, counted from 0, with the lines around it. */
  matchExcerpt: takes({ session: id, item: id, text: searchText, nth: z.int().nonnegative() }).gives<Excerpt | null>(),
  /** Answers when the space of what was deleted has been given back. */
  databaseUsage: takes({}).gives<DatabaseUsage>(),
  folderUsage: takes({}).gives<FolderUsage>(),
}
