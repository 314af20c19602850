import { randomBytes } from 'node:crypto'
import type { InputOf } from '#core/contract/contract.ts'
import { fail, ok, type Result } from '#core/result.ts'
import { titleFrom } from '#core/session/title.ts'
import { branchNameFor } from '#core/workstreams/names.ts'
import { deleteBranchUnlessInUse } from '../../projects/git/delete-branch.ts'
import { commitOf, type Git } from '../../projects/git/git.ts'
import { tipOf } from '../../projects/git/git-runner.ts'
import { findAgent } from '../agents.ts'
import { guarded } from '../batch-actions.ts'
import type { Batches } from '../batches.ts'
import { type PreparedSession, prepareSession, type SingleSessionNeeds, takeBackSingle } from '../single.ts'
import { chooseBranch, findStartingPoint, takenBranchNames } from '../starting-point.ts'

const NOTHING_STARTED = 'No attempt was started.'

/** Says what would keep an agent from starting, before anything is made for the others. */
async function checkAgent({ catalog, addons }: SingleSessionNeeds, agent: string, folder: string) {
  if (!catalog.adapterOf(agent)) await addons.catchUp()
  const known = findAgent(catalog, agent)
  if (!known.ok) return known
  const located = await catalog.locate(agent, folder)
  return located.ok ? ok() : fail(located.error.message)
}

/** A name to which each attempt can add its number. */
async function freeStem(git: Git, prompt: string): Promise<string> {
  const taken = await takenBranchNames(git)
  const stems = taken.map((name) => name.replace(/-\d+(\/.*)?$/, ''))
  return branchNameFor(titleFrom(prompt), [...taken, ...stems])
}

/** Makes every worktree before any agent starts, so that a failure leaves nothing behind. Gives the sessions. */
export async function startAttempts(
  needs: SingleSessionNeeds,
  batches: Batches,
  { agents, branch, ...shared }: InputOf<'startAttempts'>,
): Promise<Result<string[]>> {
  const { gitRunner, paths } = needs
  const { folder, prompt = '', images } = shared
  if (prompt.trim() === '' && !images?.length) return fail('Attempts need a prompt. Write the task first.')
  const start = await findStartingPoint(gitRunner, folder, paths.home, shared.base)
  if (!start.ok) return start
  const { repository, base } = start.value
  for (const { agent } of agents) {
    const checked = await checkAgent(needs, agent, repository)
    if (!checked.ok) return fail(`${NOTHING_STARTED} ${checked.error}`)
  }

  const git = gitRunner.at(repository)
  const stem = branch ?? (await freeStem(git, prompt))
  const commit = await tipOf(git, base)
  const requests = agents.map((own, index) => ({ ...shared, ...own, base, commit, branch: `${stem}-${index + 1}` }))
  for (const request of requests) {
    const free = await chooseBranch(git, { ...request, title: '' })
    if (!free.ok) return fail(`${NOTHING_STARTED} ${free.error}`)
  }

  const prepared: PreparedSession[] = []
  for (const request of requests) {
    const made = await guarded(() => prepareSession(needs, batches, request))
    if (made.ok) {
      prepared.push(made.value)
      continue
    }
    for (const each of prepared) await takeBackSingle(needs, batches, each)
    for (const { branch } of requests.slice(0, prepared.length + 1)) {
      if ((await commitOf(git, `refs/heads/${branch}`)) === commit) await deleteBranchUnlessInUse(git, branch)
    }
    return fail(`${NOTHING_STARTED} ${made.error}`)
  }

  const group = randomBytes(6).toString('hex')
  await Promise.all(prepared.map((each, position) => each.begin({ group, position, workedMs: 0 })))
  return ok(prepared.map(({ workstream }) => workstream.session))
}
