import { joinWords } from '../command-words.ts'
import type { Subject } from './request.ts'

/** What an "Always allow" lets pass. */
export type Grant =
  /** Commands that start with these words. */
  | { kind: 'command'; prefix: string[] }
  /** The edits that `edits` mode lets pass. */
  | { kind: 'edit' }
  /** Pages of one site, or with no site, searches. */
  | { kind: 'web'; site: string | null }
  | { kind: 'tool'; tool: string }

/** A grant holds for every session and agent in one folder. */
export interface Rule {
  id: string
  folder: string
  grant: Grant
  createdAt: number
}

/** The site of a plain web address, `null` for a search, and `undefined` for anything that could mislead. */
export function siteOf({ target }: Subject & { kind: 'web' }): string | null | undefined {
  const site = /^https?:\/\/([a-z0-9.-]+(?::\d+)?)(?:[/?#]\S*)?$/i.exec(target)?.[1]
  return site?.toLowerCase() ?? (/:\/\/|^\S*[.:/]\S*$/.test(target) ? undefined : null)
}

export function describeGrant(grant: Grant): string {
  switch (grant.kind) {
    case 'command':
      return joinWords(grant.prefix)
    case 'edit':
      return 'file edits'
    case 'web':
      return grant.site ?? 'web searches'
    case 'tool':
      return grant.tool
  }
}
