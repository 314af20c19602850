import { fail, ok, type Result } from '#core/result.ts'
import { describeUntrusted } from '#core/trust.ts'
import { halted, takeText, type Workstream, type WorkstreamEvent } from '#core/workstreams/batch.ts'
import { reviewPrompt } from '#core/workstreams/prompts.ts'
import { describeProblem } from '#core/workstreams/spec.ts'
import type { BatchView, RunOptions } from '#core/workstreams/view.ts'
import { createKeyedQueue } from '../../system/keyed-queue.ts'
import type { Accounts } from '../agents/accounts/accounts.ts'
import { createGitRunner } from '../projects/git/git-runner.ts'
import type { Trust } from '../projects/trust/trust.ts'
import type { Forks } from '../sessions/forks.ts'
import { findAgent } from './agents.ts'
import { createAttempts } from './attempts/attempts.ts'
import { createBatchActions, guarded } from './batch-actions.ts'
import type { BatchNeeds } from './batch-runner.ts'
import { openBatches } from './batches.ts'
import type { CleanupNeeds } from './cleanup.ts'
import { makeDemo, startDemo } from './demo.ts'
import { deleteUnusedDemos } from './demo-copies.ts'
import { findWorkIn } from './diff.ts'
import { createFinishing } from './finishing.ts'
import { type InspectNeeds, inspect } from './inspect.ts'
import { newBatch, withSpecs } from './lay-out.ts'
import { createMoves } from './moving/moves.ts'
import { reread } from './reread.ts'
import { restoreWorktree } from './restore.ts'
import type { SpecsLocation, Workstreams } from './service.ts'
import { type SingleSessionNeeds, startSession } from './single.ts'
import { checkIdentity } from './starting-point.ts'
import { noteCommit } from './unticked.ts'

export type { Workstreams }

const NO_FORGE =
  'Nothing was started, since no pull request could be opened. That takes a remote on GitHub, and “gh auth status” has to pass.'
const STILL_OPEN =
  'Nothing was started, since these specs have open pull requests. Go on with pull requests, or finish those first.'
const READ_ONLY = 'Nothing can be built in plan mode, which is read-only. Choose ask, edits or auto.'

/** What its parts need, apart from the two things that it makes for them. */
type WorkstreamsNeeds = Omit<
  BatchNeeds & InspectNeeds & SingleSessionNeeds & CleanupNeeds,
  'gitRunner' | 'queue' | 'allBatches'
> & {
  trust: Trust
  accounts: Accounts
  forks: Forks
}

export async function openWorkstreams(given: WorkstreamsNeeds, resources: string): Promise<Workstreams> {
  const { catalog, sessions, trust, paths } = given
  const gitRunner = createGitRunner(catalog.loginEnvironment)
  const queue = createKeyedQueue()
  const needs = { ...given, gitRunner, queue }
  const batches = await openBatches(needs)
  await deleteUnusedDemos(needs, batches)

  const actions = createBatchActions(batches)
  const { act } = actions
  const finishing = createFinishing({ ...needs, allBatches: batches.records }, batches, actions)
  const attempts = createAttempts({ ...needs, batches, finishing })

  async function start({ folder, specs, ...chosen }: SpecsLocation & RunOptions): Promise<Result<BatchView>> {
    if (chosen.mode === 'plan') return fail(READ_ONLY)
    const found = await inspect(needs, batches.records(), { folder, specs, agent: chosen.agent })
    if (!found.ok) return found
    const { problems, repository, batch: known } = found.value
    if (problems.length > 0) return fail(['Nothing was started.', ...problems.map(describeProblem)].join('\n'))
    const agent = findAgent(catalog, chosen.agent)
    if (!agent.ok) return agent
    const identity = await checkIdentity(gitRunner, repository)
    if (!identity.ok) return identity
    if (chosen.pullRequests && (await given.pullRequests.baseRemote(repository, found.value.base)) === undefined) {
      return fail(NO_FORGE)
    }
    const agents = [agent.value, ...found.value.specs.flatMap(({ adapter }) => adapter ?? [])]
    const untrusted = await trust.untrustedFiles(repository, agents)
    if (untrusted.length > 0) return fail(`You have not yet trusted ${repository}. ${describeUntrusted(untrusted)}`)
    // Otherwise a spec that adds a skill would stop those that follow it. Trust holds for every agent, so it is given
    // unasked only where no agent would have a file to ask about.
    const everyAgent = catalog.list().map(({ id }) => id)
    if ((await trust.untrustedFiles(repository, everyAgent)).length === 0) await trust.grant(repository, agents)

    // While requests are open, a merge here would pass them by, and lack the work that is on their branches.
    const earlier = batches.get(known ?? '')?.batch()
    const isOpen = ({ worktree }: Workstream) => given.pullRequests.followed.get(worktree)?.state === 'open'
    const hasOpenRequests = earlier?.options.pullRequests && earlier.workstreams.some(isOpen)
    if (hasOpenRequests && !chosen.pullRequests) return fail(STILL_OPEN)
    const options = { ...chosen, agent: agent.value }
    const runner = batches.get(known ?? '') ?? batches.add(await newBatch(needs, found.value, options))
    for (const { session, landed } of runner.batch().workstreams) {
      const existing = sessions.get(session)
      if (existing.ok && !landed) existing.value.setMode(options.mode)
    }
    await runner.update(withSpecs({ ...runner.batch(), options }, found.value.specs, runner.isActive))
    return ok(runner.view())
  }

  return {
    list: batches.views,
    onChange: batches.onChange,
    onRemove: batches.onRemove,
    attempts,
    ...finishing,
    moves: createMoves({ ...needs, batches, finishing }),
    makeDemo: () => guarded(async () => ok(await makeDemo(gitRunner, resources, paths.data))),
    startDemo: () => guarded(() => queue.run('starts', () => startDemo(needs, batches, resources))),
    inspect: (location) => guarded(() => inspect(needs, batches.records(), location)),
    // One at a time, or two starts at once would make two batches of one folder.
    start: (request) => guarded(() => queue.run('starts', () => start(request))),
    // Likewise, or two sessions with one task would both choose the same name for their branch.
    startSession: (request) => guarded(() => queue.run('starts', () => startSession(needs, batches, request))),
    restoreWorktree: (session) => guarded(() => restoreWorktree(needs, batches, session)),
    noteCommit: (folder, unticked) => noteCommit(gitRunner, batches, folder, unticked),
    workIn: (folder) => findWorkIn(batches.records(), folder),

    async close() {
      await Promise.all([attempts.close(), batches.close()])
    },

    stop: (...target) => act('stop', target, (runner, ids) => runner.stop(ids)),

    retry: (...target) =>
      act('retry', target, async (runner, ids) => {
        await reread(runner, ids, takeText)
        await runner.send(ids, { type: 'retried' })
      }),

    reject(batch, id, comment = '') {
      const feedback = reviewPrompt(comment.trim())
      const event: WorkstreamEvent = comment.trim() ? { type: 'rejected', feedback } : halted('stopped')
      return act('reject', [batch, id], (runner, ids) => runner.send(ids, event))
    },
  }
}
