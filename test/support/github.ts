// A stand-in for GitHub. The real `gh` reaches it over a Unix socket, and git reaches its bare repositories by path.
import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { appendFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import { buildClientSchema, graphql } from 'graphql'

const SCHEMA_FILE = join(import.meta.dirname, '../../node_modules/@octokit/graphql-schema/schema.json')
const VIEWER = 'ada'
const MAX_PAGE = 100

/** GitHub's published schema. Every query is validated against it, and every answer is shaped by it. */
const schema = buildClientSchema(JSON.parse(readFileSync(SCHEMA_FILE, 'utf8')), { assumeValid: true })

const refusal = (type, message) => Object.assign(new Error(message), { type })

/** Pages as GitHub does, which refuses to give more than 100 at once. */
const connection =
  (all) =>
  ({ first, last, after }) => {
    if (!((first ?? last) <= MAX_PAGE)) throw refusal('EXCESSIVE_PAGINATION', 'Ask for 1 to 100 records.')
    const start = last ? Math.max(0, all.length - last) : Number(after ?? 0)
    const end = start + (first ?? last)
    return { nodes: all.slice(start, end), pageInfo: { hasNextPage: end < all.length, endCursor: String(end) } }
  }

export async function startGitHub(home, host = 'github.com') {
  const root = join(home, 'forge')
  const socket = join(home, 'forge.sock')
  const hostsFile = join(home, '.config/gh/hosts.yml')
  const repositories = new Map()
  const logs = []
  const threadsById = new Map()
  const forge = { queries: [], isOutOfQuota: false, hidesChecks: false }

  function gitIn(path, ...args) {
    const options = { cwd: join(root, `${path}.git`), env: { HOME: home, PATH: '/usr/bin:/bin' }, encoding: 'utf8' }
    return execFileSync('git', ['-c', 'user.name=Forge', '-c', 'user.email=forge@example.com', ...args], options).trim()
  }

  /** An open request follows its branch, and its repository serves the head at a ref of its own. */
  function headOf(path, request) {
    if (request.state !== 'OPEN') return request.head
    const tip = readFileSync(join(root, `${request.from}.git/refs/heads/${request.branch}`), 'utf8').trim()
    const refspec = `+refs/heads/${request.branch}:refs/pull/${request.number}/head`
    if (tip !== request.head) gitIn(path, 'fetch', '--quiet', join(root, `${request.from}.git`), refspec)
    request.head = tip
    return tip
  }

  function rollupOf(request, head) {
    const checks = request.checks.filter((check) => check.head === head)
    if (checks.length === 0) return null
    const nodes = checks.map(({ name, conclusion, job }) => ({
      __typename: 'CheckRun',
      ...{ name, conclusion, databaseId: job, checkSuite: { app: { slug: 'github-actions' } } },
    }))
    const state = checks.some(({ conclusion }) => conclusion === 'FAILURE') ? 'FAILURE' : 'SUCCESS'
    if (forge.hidesChecks) throw refusal('FORBIDDEN', 'Resource not accessible by personal access token')
    return { state, contexts: connection(nodes) }
  }

  function threadNode({ id, path, line, code, isResolved = false, comments }) {
    const diffHunk = `@@ -1 +1 @@\n+${code}`
    const nodes = comments.map((body) => ({ author: { __typename: 'User', login: 'grace' }, body, diffHunk }))
    const place = { path, line, originalLine: line, diffSide: 'RIGHT', isOutdated: false }
    return { __typename: 'PullRequestReviewThread', id, ...place, isResolved, comments: connection(nodes) }
  }

  function requestNode(path, request) {
    const { number, title, state, draft, base, branch, from, author } = request
    const head = headOf(path, request)
    const reviews = request.reviews.map((review, index) => ({
      ...{ id: `review ${index}`, viewerDidAuthor: false, author: { __typename: 'User', login: 'grace' } },
      ...review,
    }))
    return {
      __typename: 'PullRequest',
      ...{
        id: `${path} ${number}`,
        number,
        title,
        state,
        isDraft: draft,
        url: `https://${host}/${path}/pull/${number}`,
      },
      ...{ headRefOid: head, headRefName: branch, baseRefName: base, mergeable: request.mergeable },
      ...{ author: { __typename: 'User', login: author }, viewerDidAuthor: author === VIEWER },
      isCrossRepository: from !== path,
      headRepository: request.isForkDeleted ? null : { nameWithOwner: from },
      repository: () => repositoryNode(path),
      reviews: connection(reviews),
      latestReviews: connection(reviews.slice(-1)),
      reviewThreads: connection(request.threads.map(threadNode)),
      commits: connection([{ commit: { statusCheckRollup: () => rollupOf(request, head) } }]),
    }
  }

  function repositoryNode(path) {
    const repository = repositories.get(path)
    if (!repository) throw refusal('NOT_FOUND', `Could not resolve to a Repository with the name '${path}'.`)
    const { parent, permission, methods, items } = repository
    function item({ number }) {
      const found = items[number - 1]
      if (!found)
        throw refusal('NOT_FOUND', `Could not resolve to an issue or pull request with the number of ${number}.`)
      if (found.branch) return requestNode(path, found)
      return { __typename: 'Issue', ...found, url: `https://${host}/${path}/issues/${number}` }
    }
    return {
      ...{ id: path, nameWithOwner: path, viewerPermission: permission, defaultBranchRef: { name: 'main' } },
      parent: parent && { nameWithOwner: parent },
      mergeCommitAllowed: methods.includes('MERGE'),
      squashMergeAllowed: methods.includes('SQUASH'),
      rebaseMergeAllowed: methods.includes('REBASE'),
      pullRequest: item,
      issueOrPullRequest: item,
      pullRequests({ headRefName, states, ...page }) {
        const matching = items.filter(({ branch, state }) => branch === headRefName && states.includes(state))
        return connection(matching.map((each) => requestNode(path, each)))(page)
      },
    }
  }

  function addRequest(path, fields) {
    const { items } = repositories.get(path)
    const usual = { state: 'OPEN', draft: false, base: 'main', from: path, author: VIEWER, mergeable: 'MERGEABLE' }
    const request = {
      number: items.length + 1,
      title: 'A change',
      ...usual,
      checks: [],
      threads: [],
      reviews: [],
      ...fields,
    }
    headOf(path, request)
    items.push(request)
    return request
  }

  /** Every method makes one commit here, with two parents only for a merge. */
  function merge(path, request, method = 'SQUASH') {
    const [head, base] = [headOf(path, request), `refs/heads/${request.base}`]
    const tree = gitIn(path, 'merge-tree', '--write-tree', base, head)
    const parents = ['-p', base, ...(method === 'MERGE' ? ['-p', head] : [])]
    const commit = gitIn(path, 'commit-tree', tree, ...parents, '-m', `${request.title} (#${request.number})`)
    gitIn(path, 'update-ref', base, commit)
    Object.assign(request, { state: 'MERGED', method })
  }

  const rootValue = {
    repository: ({ owner, name }) => repositoryNode(`${owner}/${name}`),
    node: ({ id }) => threadNode(threadsById.get(id)),

    createPullRequest({ input: { repositoryId: path, headRefName, baseRefName: base, title, body, draft } }) {
      const [branch, owner] = headRefName.split(':').reverse()
      const from = owner ? `${owner}/${path.split('/')[1]}` : path
      if (!gitIn(path, 'branch', '--list', base)) throw refusal('UNPROCESSABLE', 'Base ref must be a branch')
      return { pullRequest: requestNode(path, addRequest(path, { branch, from, base, title, body, draft })) }
    },

    updatePullRequest({ input: { pullRequestId, baseRefName } }) {
      const [path, number] = pullRequestId.split(' ')
      const request = Object.assign(repositories.get(path).items[number - 1], { base: baseRefName })
      return { pullRequest: requestNode(path, request) }
    },

    mergePullRequest({ input: { pullRequestId, mergeMethod, expectedHeadOid } }) {
      const [path, number] = pullRequestId.split(' ')
      const { items, methods } = repositories.get(path)
      const request = items[number - 1]
      if (!methods.includes(mergeMethod)) throw refusal('UNPROCESSABLE', 'That merge method is not allowed.')
      if (headOf(path, request) !== expectedHeadOid) throw refusal('UNPROCESSABLE', 'Head branch was modified.')
      merge(path, request, mergeMethod)
      return { pullRequest: requestNode(path, request) }
    },
  }

  async function answerQuery({ query, variables }) {
    forge.queries.push(query)
    if (forge.isOutOfQuota) return { errors: [{ type: 'RATE_LIMITED', message: 'API rate limit exceeded' }] }
    const { data, errors } = await graphql({
      schema,
      source: query,
      rootValue,
      variableValues: variables,
    })
    return {
      data,
      errors: errors?.map(({ message, path, originalError }) => ({ type: originalError?.type, message, path })),
    }
  }

  const server = createServer(async (request, response) => {
    const job = /actions\/jobs\/(\d+)\/logs$/.exec(request.url)?.[1]
    if (job) return response.end(logs[job - 1])
    if (!request.url.endsWith('/graphql')) return response.writeHead(404).end()
    const answer = await answerQuery(await json(request))
    const quota = { 'x-ratelimit-remaining': forge.isOutOfQuota ? 0 : 5000, 'x-ratelimit-reset': 4_000_000_000 }
    response.writeHead(200, { 'content-type': 'application/json', ...quota }).end(JSON.stringify(answer))
  })
  await once(server.listen(socket).unref(), 'listening')

  mkdirSync(join(home, '.config/gh'), { recursive: true })
  writeFileSync(join(home, '.config/gh/config.yml'), `version: "1"\nhttp_unix_socket: ${socket}\n`)
  writeFileSync(hostsFile, `${host}:\n  user: ${VIEWER}\n  oauth_token: dummy\n`)
  appendFileSync(join(home, '.gitconfig'), `[url "${root}/"]\ninsteadOf = https://${host}/\n`)

  return Object.assign(forge, {
    signOut: () => rmSync(hostsFile),
    close: () => new Promise((resolve) => server.close(resolve).closeAllConnections()),

    addRepository(path, { parent, permission = 'WRITE', methods = ['MERGE', 'SQUASH'] } = {}) {
      const items = []
      repositories.set(path, { parent, permission, methods, items })
      mkdirSync(join(root, `${path}.git`), { recursive: true })
      gitIn(path, 'init', '--quiet', '--bare', '--initial-branch=main')
      return {
        url: `https://${host}/${path}.git`,
        folder: join(root, `${path}.git`),
        /** Its issues and requests, by their number less one. */
        items,
        git: (...args) => gitIn(path, ...args),
        addIssue: (issue) => items.push(issue),
        addRequest: (fields) => addRequest(path, fields),
        merge: (request, method) => merge(path, request, method),
        /** A check of the request's present head. One with a log has failed. */
        addCheck(request, name, log) {
          const conclusion = log === undefined ? 'SUCCESS' : 'FAILURE'
          request.checks.push({ name, conclusion, job: logs.push(log), head: headOf(path, request) })
        },
        addThread(request, thread) {
          const id = `thread ${threadsById.size}`
          threadsById.set(id, { id, ...thread })
          request.threads.push(threadsById.get(id))
        },
      }
    },
  })
}
