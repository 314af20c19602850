import { z } from 'zod'
import type { RepositoryName } from '#core/forge/addresses.ts'
import type { Feedback, Thread } from '#core/forge/pull-request.ts'
import { ok, type Result } from '#core/result.ts'
import type { Gh } from './gh.ts'
import { allPages, inRequest, PAGE_INFO, pageOf } from './queries.ts'
import { author, nodesOf } from './status.ts'

const COMMENTS = `nodes { author { login } body diffHunk } ${PAGE_INFO}`
const comment = z.object({ author, body: z.string(), diffHunk: z.string() })
type Comment = z.infer<typeof comment>

const THREADS = `reviewThreads(first: 100, after: $after) {
  nodes { id path line originalLine diffSide isResolved isOutdated comments(first: 50) { ${COMMENTS} } } ${PAGE_INFO}
}`
const thread = z.object({
  id: z.string(),
  path: z.string(),
  line: z.int().nullable(),
  originalLine: z.int().nullable(),
  diffSide: z.string(),
  isResolved: z.boolean(),
  isOutdated: z.boolean(),
  comments: pageOf(comment),
})

const MORE_COMMENTS = `query($id: ID!, $after: String) {
  node(id: $id) { ... on PullRequestReviewThread { comments(first: 100, after: $after) { ${COMMENTS} } } }
}`
const moreComments = z.object({ node: z.object({ comments: pageOf(comment) }) }).transform(({ node }) => node.comments)

const REVIEWS = 'latestReviews(first: 100) { nodes { author { login } body } }'
const reviews = z.object({ latestReviews: nodesOf(z.object({ author, body: z.string() })) })

function threadOf(found: z.infer<typeof thread>, comments: Comment[]): Thread {
  const { id, path, isResolved, isOutdated } = found
  const line = found.line ?? found.originalLine ?? undefined
  // A comment's hunk ends with the line that it is on.
  const code = line === undefined ? undefined : comments[0]?.diffHunk.split('\n').at(-1)?.slice(1)
  const said = comments.map((each) => ({ author: each.author, text: each.body }))
  return {
    id,
    path,
    line,
    side: found.diffSide === 'LEFT' ? 'old' : 'new',
    code,
    isResolved,
    isOutdated,
    comments: said,
  }
}

export async function readFeedback(gh: Gh, repository: RepositoryName, number: number): Promise<Result<Feedback>> {
  const schema = z.object({ reviewThreads: pageOf(thread) }).transform(({ reviewThreads }) => reviewThreads)
  const [found, latest] = await Promise.all([
    allPages((after) =>
      inRequest(gh, repository, number, { fields: THREADS, schema, declares: '$after: String', variables: { after } }),
    ),
    inRequest(gh, repository, number, { fields: REVIEWS, schema: reviews }),
  ])
  if (!found.ok) return found
  if (!latest.ok) return latest

  const threads: Thread[] = []
  for (const each of found.value) {
    const { nodes, next } = each.comments
    const readMore = (after?: string) => gh.query(repository.host, MORE_COMMENTS, { id: each.id, after }, moreComments)
    const more = next === undefined ? ok([]) : await allPages(readMore, next)
    if (!more.ok) return more
    threads.push(threadOf(each, [...nodes, ...more.value]))
  }
  const said = latest.value.latestReviews.filter(({ body }) => body.trim() !== '')
  return ok({ threads, reviews: said.map((review) => ({ author: review.author, text: review.body })) })
}
