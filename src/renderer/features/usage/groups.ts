import { DEFAULT_ACCOUNT, withAccount } from '#core/accounts/account.ts'
import { nameOnHost } from '#core/session/place.ts'
import { tokensIn, totalOf, type UsageRow, type UsageTotal } from '#core/usage/usage.ts'

export const GROUPINGS = [
  { id: 'day', name: 'Day' },
  { id: 'project', name: 'Project' },
  { id: 'agent', name: 'Agent' },
  { id: 'model', name: 'Model' },
  { id: 'account', name: 'Account' },
] as const
export type Grouping = (typeof GROUPINGS)[number]['id']

export interface Group {
  key: string
  name: string
  rows: UsageRow[]
  total: UsageTotal
}

function nameOf(row: UsageRow, by: Grouping, agentName: (agent: string) => string): string {
  switch (by) {
    case 'day':
      return row.day
    case 'project':
      return nameOnHost(row.project)
    case 'agent':
      return agentName(row.agent)
    case 'model':
      return row.model ?? `${agentName(row.agent)}, model not known`
    case 'account':
      return withAccount(agentName(row.agent), row.account ?? DEFAULT_ACCOUNT)
  }
}

/** Days come newest first, and anything else with the most tokens first. */
export function groupUsage(rows: UsageRow[], by: Grouping, agentName: (agent: string) => string): Group[] {
  // Two projects can have one name.
  const keyOf = (row: UsageRow) => (by === 'project' ? row.project.folder : nameOf(row, by, agentName))
  const groups = [...Map.groupBy(rows, keyOf)].map(([key, own]) => ({
    key,
    name: own[0] ? nameOf(own[0], by, agentName) : key,
    rows: own,
    total: totalOf(own),
  }))
  return groups.sort((a, b) => (by === 'day' ? b.key.localeCompare(a.key) : tokensIn(b.total) - tokensIn(a.total)))
}
