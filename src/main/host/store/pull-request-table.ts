import type { PullRequest } from '#core/forge/pull-request.ts'
import { listColumn, listIn, type Statements } from './statements.ts'

/** The pull requests that are followed, by their holder: a worktree's folder, or the id of a session in a checkout. */
export interface PullRequestTable {
  all(): Map<string, PullRequest>
  /** Without a request, the holder has none any more. */
  save(holder: string, request: PullRequest | undefined): void
}

interface Row {
  holder: string
  repository: string
  number: number
  branch: string
  remote: string
  is_stranger: number
  trusted_head: string | null
  url: string
  title: string
  state: PullRequest['state']
  is_draft: number
  head: string
  base: string
  checks: string | null
  verdict: NonNullable<PullRequest['verdict']> | null
  review_id: string | null
  review_author: string | null
  unresolved: number
  has_conflicts: number
  methods: string | null
  seen: string | null
}

function requestOf(row: Row): PullRequest {
  const { repository, number, branch, remote, url, title, state, head, base, unresolved } = row
  return {
    ...{ repository, number, branch, remote, url, title, state, head, base, unresolved },
    isStranger: row.is_stranger === 1,
    trustedHead: row.trusted_head ?? undefined,
    isDraft: row.is_draft === 1,
    checks: listIn(row.checks) ?? [],
    verdict: row.verdict ?? undefined,
    lastReview: row.review_id === null ? undefined : { id: row.review_id, author: row.review_author ?? '' },
    hasConflicts: row.has_conflicts === 1,
    methods: listIn(row.methods) ?? [],
    seen: listIn(row.seen) ?? [],
  }
}

function rowOf(holder: string, request: PullRequest): Row {
  const { repository, number, branch, remote, url, title, state, head, base, unresolved } = request
  return {
    ...{ holder, repository, number, branch, remote, url, title, state, head, base, unresolved },
    is_stranger: Number(request.isStranger),
    trusted_head: request.trustedHead ?? null,
    is_draft: Number(request.isDraft),
    checks: listColumn(request.checks),
    verdict: request.verdict ?? null,
    review_id: request.lastReview?.id ?? null,
    review_author: request.lastReview?.author ?? null,
    has_conflicts: Number(request.hasConflicts),
    methods: listColumn(request.methods),
    seen: listColumn(request.seen),
  }
}

export function createPullRequestTable(sql: Statements): PullRequestTable {
  return {
    all: () => new Map(sql.all<Row>('SELECT * FROM pull_requests').map((row) => [row.holder, requestOf(row)])),

    save(holder, request) {
      if (request) sql.put('pull_requests', rowOf(holder, request))
      else sql.run('DELETE FROM pull_requests WHERE holder = ?', holder)
    },
  }
}
