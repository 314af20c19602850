import { parseName } from '#core/forge/addresses.ts'
import { newsOf, type PullRequest } from '#core/forge/pull-request.ts'
import { checksPrompt } from '#core/forge/texts.ts'
import { fail, messageOf, ok, type Result } from '#core/result.ts'
import { holderOf } from '../projects/forge/followed.ts'
import type { Subject } from '../projects/forge/publishing.ts'
import { createGitRunner } from '../projects/git/git-runner.ts'
import { readAccount } from '../sessions/account.ts'
import type { Session } from '../sessions/session.ts'
import { findTop } from '../workstreams/starting-point.ts'
import type { Handlers } from './handlers.ts'
import { onSession } from './on-session.ts'
import type { Services } from './services.ts'

type Needs = Pick<Services, 'pullRequests' | 'sessions' | 'projects' | 'workstreams' | 'catalog' | 'store' | 'paths'>

export function pullRequestHandlers({ pullRequests, sessions, projects, workstreams, catalog, store, paths }: Needs) {
  const { followed, forge, credentials } = pullRequests
  const gitRunner = createGitRunner(catalog.loginEnvironment)
  const gitFailure = (error: unknown) => fail(messageOf(error))
  const on = onSession(sessions, async (act) => Promise.resolve(act()).catch(gitFailure))

  function subjectOf(session: Session): Subject {
    const view = session.view()
    const workspace = projects.workspace(view.workspace)
    const work = workstreams.workIn(view.folder)
    const base = work?.base ?? workspace.base ?? undefined
    return {
      top: workspace.folder,
      checkout: work?.checkout ?? workspace.folder,
      holder: holderOf(workspace, view.id),
      base,
    }
  }

  function requestOf(session: Session): Result<PullRequest> {
    const request = followed.get(subjectOf(session).holder)
    return request ? ok(request) : fail('This session has no pull request.', 'not-found')
  }

  return {
    answerCredential: ({ prompt, text }) => credentials.answer(prompt, text),
    refreshPullRequests: async ({ now }) => ok(await (now ? pullRequests.poll() : pullRequests.look())),
    openPullRequest: on((session, { session: _, ...request }) => pullRequests.open(subjectOf(session), request)),

    proposePullRequest: on(async (session) =>
      pullRequests.propose(subjectOf(session), await readAccount(store, session.view())),
    ),

    pushBranch: on(async (session, { lease }) => {
      const pushed = await pullRequests.push(subjectOf(session), lease)
      const request = requestOf(session)
      if (pushed.ok && request.ok) await pullRequests.poll(request.value.repository)
      return pushed
    }),

    mergePullRequest: on(async (session, { method, head }) => {
      const request = requestOf(session)
      if (!request.ok) return request
      const { repository, number } = request.value
      const merged = await forge.merge(parseName(repository), number, method, head)
      await pullRequests.poll(repository)
      return merged
    }),

    describeFailedChecks: on(async (session) => {
      const request = requestOf(session)
      if (!request.ok) return request
      const { repository, number } = request.value
      const failures = await forge.failures(parseName(repository), number)
      if (!failures.ok) return failures
      return failures.value.length > 0
        ? ok(checksPrompt(number, failures.value))
        : fail('No check is failing any more.')
    }),

    readFeedback: on((session) => {
      const request = requestOf(session)
      return request.ok ? forge.feedback(parseName(request.value.repository), request.value.number) : request
    }),

    dismissNews: on((session, { kind }) => {
      const request = requestOf(session)
      if (!request.ok) return request
      const dealtWith = newsOf(request.value).filter(
        (news) => news.kind === kind || request.value.seen.includes(news.key),
      )
      followed.set(subjectOf(session).holder, { ...request.value, seen: dealtWith.map(({ key }) => key) })
      return ok()
    }),

    trustPullRequest({ worktree, head }) {
      const request = followed.get(worktree)
      if (!request) return fail('That worktree has no pull request.', 'not-found')
      return ok(followed.set(worktree, { ...request, trustedHead: head }))
    },

    async findOnForge({ folder, reference }) {
      const top = await findTop(gitRunner, folder, paths.home)
      return top.ok ? pullRequests.find(top.value.repository, reference).catch(gitFailure) : top
    },
  } satisfies Partial<Handlers>
}
