import { joinWords } from '../command-words.ts'
import { canonicalSite } from '../sandbox/sites.ts'
import type { CommandRule } from '../shell/prefixes.ts'
import type { Subject } from './request.ts'

/** What an "Always allow" lets pass. */
export type Grant =
  | ({ kind: 'command' } & CommandRule)
  /** The edits that `edits` mode lets pass. */
  | { kind: 'edit' }
  /** Pages of one site, or with no site, searches. */
  | { kind: 'web'; site: string | null }
  | { kind: 'tool'; tool: string }
  /** Opens a file or folder to the sandbox. A relative path starts at the top of the workspace. */
  | { kind: 'path'; path: string; access: 'read' | 'write' }

/** A grant holds for every session and agent in one folder of a project's checkout, and of its worktrees. */
export interface Rule {
  id: string
  folder: string
  grant: Grant
  createdAt: number
}

/** What "Always allow" can remember: for each grant that a request needs, the narrowest and then ever wider ones. */
export type Offer = Grant[][]

/** The grants at these positions in an offer, by default the narrowest; undefined if the offer has no such choice. */
export function chooseFrom(offer: Offer, positions: readonly number[] = []): Grant[] | undefined {
  const chosen = offer.flatMap((choices, index) => choices[positions[index] ?? 0] ?? [])
  return chosen.length === offer.length && positions.length <= offer.length ? chosen : undefined
}

/** The site of a plain web address, `null` for a search, and `undefined` for anything that could mislead. */
export function siteOf({ target, connection }: Subject & { kind: 'web' }): string | null | undefined {
  if (connection) return target
  const site = /^https?:\/\/([a-z0-9.-]+(?::\d+)?)(?:[/?#]\S*)?$/i.exec(target)?.[1]
  return site?.toLowerCase() ?? (/:\/\/|^\S*[.:/]\S*$/.test(target) ? undefined : null)
}

export function isSameGrant(one: Grant, other: Grant): boolean {
  const isWide = (grant: Grant) => grant.kind === 'command' && grant.wide === true
  return one.kind === other.kind && isWide(one) === isWide(other) && describeGrant(one) === describeGrant(other)
}

export function allowsSite(grants: readonly Grant[], site: string | null): boolean {
  const canonical = (name: string | null) => name && canonicalSite(name)
  return grants.some((grant) => grant.kind === 'web' && canonical(grant.site) === canonical(site))
}

export function describeGrant(grant: Grant): string {
  switch (grant.kind) {
    case 'command':
      return grant.wide ? `${joinWords(grant.prefix)} …` : joinWords(grant.prefix)
    case 'edit':
      return 'file edits'
    case 'web':
      return grant.site ?? 'web searches'
    case 'tool':
      return grant.tool
    case 'path':
      return `${grant.access === 'read' ? 'reading' : 'writing to'} ${grant.path}`
  }
}
