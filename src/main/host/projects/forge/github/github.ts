import { z } from 'zod'
import { isSameRepository, type RepositoryName } from '#core/forge/addresses.ts'
import { ok, type Result } from '#core/result.ts'
import type { Environment } from '../../../processes/environment.ts'
import type { Forge } from '../forge.ts'
import { readFailures } from './failures.ts'
import { readFeedback } from './feedback.ts'
import { createGh } from './gh.ts'
import { allPages, inRepository, inRequest, PAGE_INFO, pageOf } from './queries.ts'
import { author, STATUS_FRAGMENT, status } from './status.ts'

const TEMPLATE_FOLDERS = ['.github/', '', 'docs/']
const CAN_PUSH = new Set(['ADMIN', 'MAINTAIN', 'WRITE'])

const named = z.object({ nameWithOwner: z.string() })
const withId = z.object({ id: z.string() })

const repositoryFields = named.extend({
  viewerPermission: z.string().nullable(),
  defaultBranchRef: z.object({ name: z.string() }).nullable(),
  parent: named.nullable(),
})

const issue = z.object({ __typename: z.literal('Issue'), title: z.string(), body: z.string(), url: z.string() })
const incoming = z.object({
  author,
  viewerDidAuthor: z.boolean(),
  isCrossRepository: z.boolean(),
  headRefName: z.string(),
  headRepository: named.nullable(),
})
const LOOK_UP = `issueOrPullRequest(number: $number) {
  __typename
  ... on Issue { title body url }
  ... on PullRequest { author { login } viewerDidAuthor isCrossRepository headRefName headRepository { nameWithOwner } ...status }
}`

const OPEN = `mutation($input: CreatePullRequestInput!) { createPullRequest(input: $input) { pullRequest { ...status } } } ${STATUS_FRAGMENT}`
const RETARGET =
  'mutation($input: UpdatePullRequestInput!) { changed: updatePullRequest(input: $input) { pullRequest { id } } }'
const MERGE =
  'mutation($input: MergePullRequestInput!) { changed: mergePullRequest(input: $input) { pullRequest { id } } }'

/** github.com and GitHub Enterprise. */
export function createGitHub(loginEnvironment: () => Promise<Environment>, closing: AbortSignal): Forge {
  const gh = createGh(loginEnvironment, closing)

  async function change(
    repository: RepositoryName,
    number: number,
    mutation: string,
    fields: object,
  ): Promise<Result<void>> {
    const request = await inRequest(gh, repository, number, { fields: 'id', schema: withId })
    if (!request.ok) return request
    const input = { pullRequestId: request.value.id, ...fields }
    const done = await gh.query(
      repository.host,
      mutation,
      { input },
      z.object({ changed: z.object({ pullRequest: withId }) }),
    )
    return done.ok ? ok() : done
  }

  return {
    serves: gh.knowsHost,
    quietUntil: gh.quietUntil,
    headRef: (number) => `refs/pull/${number}/head`,
    templatePaths: TEMPLATE_FOLDERS.flatMap((folder) =>
      ['.md', '.txt', ''].map((end) => `${folder}pull_request_template${end}`),
    ),
    failures: (repository, number) => readFailures(gh, repository, number),
    feedback: (repository, number) => readFeedback(gh, repository, number),

    async describe(repository) {
      const fields = 'nameWithOwner viewerPermission defaultBranchRef { name } parent { nameWithOwner }'
      const found = await inRepository(gh, repository, { fields, schema: repositoryFields })
      if (!found.ok) return found
      const { nameWithOwner, viewerPermission, defaultBranchRef, parent } = found.value
      const { host } = repository
      return ok({
        name: { host, path: nameWithOwner },
        defaultBranch: defaultBranchRef?.name ?? 'main',
        // The token of an app has no permission of its own, and the push will tell.
        isWritable: viewerPermission === null || CAN_PUSH.has(viewerPermission),
        parent: parent ? { host, path: parent.nameWithOwner } : undefined,
      })
    },

    async findOpen(target, head) {
      const node = z.intersection(z.object({ headRepository: named.nullable() }), status)
      const selection = {
        fields: `pullRequests(headRefName: $branch, states: OPEN, first: 30, after: $after) { nodes { headRepository { nameWithOwner } ...status } ${PAGE_INFO} }`,
        schema: z.object({ pullRequests: pageOf(node) }).transform(({ pullRequests }) => pullRequests),
        declares: '$branch: String! $after: String',
        fragments: STATUS_FRAGMENT,
      }
      const all = await allPages((after) =>
        inRepository(gh, target, { ...selection, variables: { branch: head.branch, after } }),
      )
      if (!all.ok) return all
      const own = all.value.find(({ headRepository }) =>
        isSameRepository(headRepository?.nameWithOwner ?? '', head.repository.path),
      )
      if (!own) return ok(undefined)
      const { headRepository: _, ...found } = own
      return ok(found)
    },

    async open(target, { head, base, title, body, draft }) {
      const repository = await inRepository(gh, target, { fields: 'id', schema: withId })
      if (!repository.ok) return repository
      const [owner] = head.repository.path.split('/')
      const headRefName = isSameRepository(head.repository.path, target.path) ? head.branch : `${owner}:${head.branch}`
      const input = { repositoryId: repository.value.id, baseRefName: base, headRefName, title, body, draft }
      const opened = await gh.query(
        target.host,
        OPEN,
        { input },
        z.object({ createPullRequest: z.object({ pullRequest: status }) }),
      )
      return opened.ok ? ok(opened.value.createPullRequest.pullRequest) : opened
    },

    async statuses(repository, numbers) {
      const fields = numbers
        .map((number) => `request${number}: pullRequest(number: ${number}) { ...status }`)
        .join('\n')
      const schema = z.record(z.string(), status.nullable())
      const found = await inRepository(gh, repository, { fields, schema, fragments: STATUS_FRAGMENT })
      return found.ok ? ok(Object.values(found.value).filter((each) => each !== null)) : found
    },

    retarget: (repository, number, base) => change(repository, number, RETARGET, { baseRefName: base }),

    merge: (repository, number, method, head) =>
      change(repository, number, MERGE, { mergeMethod: method.toUpperCase(), expectedHeadOid: head }),

    async lookUp(repository, number) {
      const request = z.intersection(
        incoming,
        status.transform((found) => ({ status: found })),
      )
      const found = await inRepository(gh, repository, {
        fields: LOOK_UP,
        schema: z.object({ issueOrPullRequest: z.union([issue, request]) }),
        declares: '$number: Int!',
        variables: { number },
        fragments: STATUS_FRAGMENT,
      })
      if (!found.ok) return found
      const it = found.value.issueOrPullRequest
      if (!('status' in it)) return ok({ kind: 'issue', title: it.title, body: it.body, url: it.url })
      const fork =
        it.isCrossRepository && it.headRepository
          ? { host: repository.host, path: it.headRepository.nameWithOwner }
          : undefined
      // Whoever owns a fork can push to its branch, so the user's having opened the request is not enough.
      const isOwnFork = it.viewerDidAuthor && isSameRepository(fork?.path.split('/')[0] ?? '', it.author)
      const isStranger = it.isCrossRepository && !isOwnFork
      return ok({
        kind: 'pull-request',
        status: it.status,
        author: it.author,
        branch: it.headRefName,
        isFromFork: it.isCrossRepository,
        fork,
        isStranger,
      })
    },
  }
}
