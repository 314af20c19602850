import { z } from 'zod'
import type { Check, MergeMethod, PullRequestStatus } from '#core/forge/pull-request.ts'
import { PAGE_INFO, pageOf } from './queries.ts'

/** GitHub gives null for each element that the user may not see. */
export const nodesOf = <Node>(node: z.ZodType<Node>) =>
  z.object({ nodes: z.array(node.nullable()) }).transform(({ nodes }) => nodes.filter((each) => each !== null))

/** An account that has been deleted is null. */
export const author = z
  .object({ login: z.string() })
  .nullable()
  .transform((account) => account?.login ?? 'ghost')

export const CHECK_FIELDS = `
  ... on CheckRun { name conclusion databaseId checkSuite { workflowRun { workflow { name } } } }
  ... on StatusContext { context state }`

const PASSED = new Set(['SUCCESS', 'NEUTRAL', 'SKIPPED'])
const PENDING = new Set(['PENDING', 'EXPECTED'])

function stateOf(outcome: string | null): Check['state'] {
  if (outcome === null || PENDING.has(outcome)) return 'pending'
  return PASSED.has(outcome) ? 'passed' : 'failed'
}

/** A check can have run several times on one commit, as when a request is edited. */
interface CheckRun extends Check {
  /** The same for each run of one check. */
  key: string
  /** Larger for a later run. */
  order: number
}

const workflowRun = z.object({ workflow: z.object({ name: z.string() }) }).nullable()

export const check: z.ZodType<CheckRun> = z.union([
  z
    .object({
      name: z.string(),
      conclusion: z.string().nullable(),
      databaseId: z.number().nullable(),
      checkSuite: z.object({ workflowRun }),
    })
    .transform(({ name, conclusion, databaseId, checkSuite }) => ({
      name,
      state: stateOf(conclusion),
      key: `${checkSuite.workflowRun?.workflow.name}/${name}`,
      order: databaseId ?? 0,
    })),
  z
    .object({ context: z.string(), state: z.string() })
    .transform(({ context, state }) => ({ name: context, state: stateOf(state), key: context, order: 0 })),
])

export function latestRuns<Run extends CheckRun>(runs: Run[]): Run[] {
  const oldestFirst = runs.toSorted((a, b) => a.order - b.order)
  return [...new Map(oldestFirst.map((run) => [run.key, run])).values()]
}

export const STATUS_FRAGMENT = `fragment status on PullRequest {
  number url title state isDraft headRefOid baseRefName mergeable reviewDecision
  repository { mergeCommitAllowed squashMergeAllowed rebaseMergeAllowed }
  reviews(last: 10, states: [APPROVED, CHANGES_REQUESTED, COMMENTED]) { nodes { id state viewerDidAuthor author { login } } }
  reviewThreads(last: 100) { nodes { isResolved } }
  commits(last: 1) { nodes { commit { statusCheckRollup { state contexts(first: 100) { ${PAGE_INFO} nodes { ${CHECK_FIELDS} } } } } } }
}`

const rollup = z.object({ state: z.string(), contexts: pageOf(check) }).nullable()

const answer = z.object({
  number: z.int(),
  url: z.url({ protocol: /^https?$/ }),
  title: z.string(),
  state: z.enum(['OPEN', 'MERGED', 'CLOSED']),
  isDraft: z.boolean(),
  headRefOid: z.string().regex(/^[\da-f]{40,64}$/),
  baseRefName: z.string(),
  mergeable: z.string(),
  reviewDecision: z.string().nullable(),
  repository: z.object({
    mergeCommitAllowed: z.boolean(),
    squashMergeAllowed: z.boolean(),
    rebaseMergeAllowed: z.boolean(),
  }),
  reviews: nodesOf(z.object({ id: z.string(), state: z.string(), viewerDidAuthor: z.boolean(), author })),
  reviewThreads: nodesOf(z.object({ isResolved: z.boolean() })),
  commits: nodesOf(z.object({ commit: z.object({ statusCheckRollup: rollup }) })),
})

const STATES = { OPEN: 'open', MERGED: 'merged', CLOSED: 'closed' } as const
const VERDICTS: Record<string, PullRequestStatus['verdict']> = {
  APPROVED: 'approved',
  CHANGES_REQUESTED: 'changes-requested',
}

/** One page of checks is read. If the rest make the whole worse than those, they stand as one more. */
function checksOf(all: z.infer<typeof rollup> | undefined): Check[] {
  if (!all) return []
  const whole = stateOf(all.state)
  const read = latestRuns(all.contexts.nodes).map(({ name, state }) => ({ name, state }))
  const isAccountedFor =
    all.contexts.next === undefined || whole === 'passed' || read.some(({ state }) => state === whole)
  return isAccountedFor ? read : [...read, { name: 'Further checks', state: whole }]
}

/** Reads the fields of `STATUS_FRAGMENT`. */
export const status = answer.transform((request): PullRequestStatus => {
  const { mergeCommitAllowed, squashMergeAllowed, rebaseMergeAllowed } = request.repository
  const allowed: (MergeMethod | false)[] = [
    mergeCommitAllowed && 'merge',
    squashMergeAllowed && 'squash',
    rebaseMergeAllowed && 'rebase',
  ]
  const others = request.reviews.filter(({ viewerDidAuthor }) => !viewerDidAuthor)
  const last = others.at(-1)
  // GitHub decides only where reviews are required.
  const decision = request.reviewDecision ?? others.findLast(({ state }) => state !== 'COMMENTED')?.state
  return {
    number: request.number,
    url: request.url,
    title: request.title,
    state: STATES[request.state],
    isDraft: request.isDraft,
    head: request.headRefOid,
    base: request.baseRefName,
    checks: checksOf(request.commits[0]?.commit.statusCheckRollup),
    verdict: VERDICTS[decision ?? ''],
    lastReview: last && { id: last.id, author: last.author },
    unresolved: request.reviewThreads.filter(({ isResolved }) => !isResolved).length,
    hasConflicts: request.mergeable === 'CONFLICTING',
    methods: allowed.filter((method) => method !== false),
  }
})
