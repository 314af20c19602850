import { addUsage, NO_USAGE, type SessionSummary } from '#core/session/session.ts'
import type { Usage } from '#core/transcript/item.ts'
import { type CostKind, type ModelUsage, tokensIn, type UsageRow } from '#core/usage/usage.ts'
import type { Statements } from './statements.ts'

/** Whose usage it is. */
export interface Spender {
  session: string
  agent: string
  /** The agent's own id of the conversation. */
  nativeId: string | null
  project: string
  account?: string
}

export function spenderOf({ id, agent, nativeId, project, account }: SessionSummary): Spender {
  return { session: id, agent, nativeId, project: project.folder, account }
}

/** One with a cost and no tokens is the price of all that its conversation has used at an unknown cost. */
export interface Spend extends ModelUsage {
  day: string
  /** The vendor's ids of the model's answers. A fork's history repeats them. */
  calls?: string[]
}

/** Tokens and cost by day. They outlast their session, since they were spent all the same. */
export interface SpendingTable {
  add(spender: Spender, spends: Spend[]): void
  /** Drops what deleted sessions had of a conversation, because an import counts it from its start. */
  forgetDeleted(agent: string, nativeId: string): void
  list(since?: string): UsageRow[]
}

/** `repeated` is what another conversation has counted. It is kept only to take its share of a price. */
interface Share extends Usage {
  day: string
  model: string
  cost: CostKind | 'repeated'
}

interface ListedRow extends Omit<UsageRow, 'project'> {
  folder: string
  name: string
}

const FIGURES = `sum(input_tokens) AS inputTokens, sum(output_tokens) AS outputTokens,
                 sum(cached_tokens) AS cachedTokens, total(cost_usd) AS costUsd`

const ADD = `INSERT INTO spending VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
               input_tokens = input_tokens + excluded.input_tokens, output_tokens = output_tokens + excluded.output_tokens,
               cached_tokens = cached_tokens + excluded.cached_tokens, cost_usd = cost_usd + excluded.cost_usd`

const UNPRICED = `FROM spending WHERE agent = ? AND conversation = ? AND session = ? AND cost IN ('unknown', 'repeated')`

function costKindOf({ costUsd, isEstimate }: ModelUsage): CostKind {
  if (costUsd === 0) return 'unknown'
  return isEstimate ? 'estimated' : 'reported'
}

export function createSpendingTable(sql: Statements): SpendingTable {
  function save({ session, agent, nativeId, project, account = '' }: Spender, share: Share): void {
    const tokens = [share.inputTokens, share.outputTokens, share.cachedTokens].map(Math.round)
    const key = [session, nativeId ?? '', share.day, project, agent, share.model, account, share.cost]
    sql.run(ADD, ...key, ...tokens, share.costUsd)
  }

  /** The first conversation to name a call keeps it. */
  function isRepeated({ nativeId }: Spender, calls: string[] = []): boolean {
    if (nativeId === null || calls.length === 0) return false
    const claim = 'INSERT INTO counted_calls VALUES (?, ?) ON CONFLICT DO UPDATE SET id = id RETURNING conversation'
    const owners = calls.map((call) => sql.get<{ conversation: string }>(claim, call, nativeId)?.conversation)
    return !owners.includes(nativeId)
  }

  function divide(spender: Spender, price: Spend): void {
    const conversation = [spender.agent, spender.nativeId ?? '', spender.session]
    const shares = sql.all<Share>(`SELECT day, model, cost, ${FIGURES} ${UNPRICED} GROUP BY 1, 2, 3`, ...conversation)
    const allTokens = tokensIn(shares.reduce<Usage>(addUsage, NO_USAGE))
    if (allTokens <= 0) {
      save(spender, { ...price, model: price.model ?? '', cost: costKindOf(price) })
      return
    }
    sql.run(`DELETE ${UNPRICED}`, ...conversation)
    for (const share of shares.filter(({ cost }) => cost !== 'repeated')) {
      const costUsd = (price.costUsd * tokensIn(share)) / allTokens
      save(spender, { ...share, costUsd, cost: shares.length === 1 ? 'reported' : 'estimated' })
    }
  }

  return {
    add(spender, spends) {
      // An import brings thousands of calls for each row.
      const sums = new Map<string, Share>()
      function saveSums(): void {
        for (const share of sums.values()) save(spender, share)
        sums.clear()
      }
      for (const spend of spends) {
        const { day, model = '' } = spend
        if (tokensIn(spend) !== 0) {
          const cost = isRepeated(spender, spend.calls) ? 'repeated' : costKindOf(spend)
          const key = `${day} ${cost} ${model}`
          sums.set(key, { ...addUsage(sums.get(key) ?? NO_USAGE, spend), day, model, cost })
        } else if (spend.costUsd > 0) {
          saveSums()
          divide(spender, spend)
        }
      }
      saveSums()
    },

    forgetDeleted(agent, nativeId) {
      const ofDeleted = 'session NOT IN (SELECT id FROM sessions)'
      sql.run(`DELETE FROM spending WHERE agent = ? AND conversation = ? AND ${ofDeleted}`, agent, nativeId)
    },

    list(since = '') {
      const query = `SELECT day, project AS folder, ifnull(projects.name, project) AS name, spending.agent, spending.model,
                       account, cost, ${FIGURES}
                     FROM spending LEFT JOIN projects ON projects.folder = project
                     WHERE day >= ? AND cost <> 'repeated' GROUP BY 1, 2, 4, 5, 6, 7 ORDER BY 1, 2, 4, 5, 6, 7`
      return sql.all<ListedRow>(query, since).map(({ folder, name, model, account, ...row }) => ({
        ...row,
        project: { folder, name },
        model: model || undefined,
        account: account || undefined,
      }))
    },
  }
}
