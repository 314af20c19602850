import { z } from 'zod'
import type { RepositoryName } from '#core/forge/addresses.ts'
import { ok, type Result } from '#core/result.ts'
import type { Gh } from './gh.ts'

interface Selection<Value> {
  /** The fields to read of the repository. */
  fields: string
  schema: z.ZodType<Value>
  /** The variables that the fields use, as in `$number: Int!`. */
  declares?: string
  variables?: object
  fragments?: string
}

export async function inRepository<Value>(
  gh: Gh,
  { host, path }: RepositoryName,
  { fields, schema, declares = '', variables, fragments = '' }: Selection<Value>,
): Promise<Result<Value>> {
  const [owner, name] = path.split('/')
  const query = `query($owner: String!, $name: String! ${declares}) { repository(owner: $owner, name: $name) { ${fields} } } ${fragments}`
  const answer = await gh.query(host, query, { owner, name, ...variables }, z.object({ repository: schema }))
  return answer.ok ? ok(answer.value.repository) : answer
}

/** As `inRepository`, for the fields of one pull request. */
export async function inRequest<Value>(
  gh: Gh,
  repository: RepositoryName,
  number: number,
  { fields, schema, declares = '', variables }: Selection<Value>,
): Promise<Result<Value>> {
  const answer = await inRepository(gh, repository, {
    fields: `pullRequest(number: $number) { ${fields} }`,
    schema: z.object({ pullRequest: schema }),
    declares: `$number: Int! ${declares}`,
    variables: { number, ...variables },
  })
  return answer.ok ? ok(answer.value.pullRequest) : answer
}

export const PAGE_INFO = 'pageInfo { hasNextPage endCursor }'

export interface PageOf<Node> {
  nodes: Node[]
  /** Where the next page starts, if there is one. */
  next?: string
}

export function pageOf<Node>(node: z.ZodType<Node>): z.ZodType<PageOf<Node>> {
  const pageInfo = z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() })
  return z.object({ nodes: z.array(node.nullable()), pageInfo }).transform(({ nodes, pageInfo }) => ({
    nodes: nodes.filter((each) => each !== null),
    next: (pageInfo.hasNextPage && pageInfo.endCursor) || undefined,
  }))
}

/** The nodes of every page, from the one after `after`. */
export async function allPages<Node>(
  read: (after: string | undefined) => Promise<Result<PageOf<Node>>>,
  after?: string,
): Promise<Result<Node[]>> {
  const all: Node[] = []
  let next = after
  do {
    const page: Result<PageOf<Node>> = await read(next)
    if (!page.ok) return page
    all.push(...page.value.nodes)
    next = page.value.next
  } while (next !== undefined)
  return ok(all)
}
