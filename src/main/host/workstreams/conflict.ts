import { fail, ok, type Result } from '#core/result.ts'
import { isSingle } from '#core/workstreams/batch.ts'
import { conflictPrompt } from '#core/workstreams/prompts.ts'
import { compareSnapshots } from '../projects/git/compare.ts'
import { ask, commitOf } from '../projects/git/git.ts'
import { isAncestor, literal } from '../projects/git/git-runner.ts'
import { withScratchObjects } from '../projects/git/object-folders.ts'
import type { Repository } from '../projects/git/repository.ts'
import { takeSnapshot } from '../projects/git/snapshot.ts'
import { agentIn, archive, newSideSession, workerOf } from './agents.ts'
import { LimitReached } from './limit-wait.ts'
import type { Step } from './step.ts'
import { commitMessage } from './work.ts'
import { filesWithMarkers, mergeFolderOf, nameFiles, unmergedFiles } from './worktree.ts'

/** More specs than this would crowd the files out of the agent's context. */
const QUOTED_SPECS = 5

export interface Sides {
  base: string
  tip: string
}

/** The merged specs that changed these files. */
async function rivalsFor(step: Step, files: string[]) {
  const { repository, workstreams } = step.batch()
  const git = step.gitRunner.at(repository)
  const rivals = []
  for (const { spec, range, phase } of workstreams) {
    if (phase !== 'merged' || !range) continue
    if (await ask(git, 'diff-tree', '-r', '--name-only', range.from, range.to, '--', ...files.map(literal)))
      rivals.push(spec)
  }
  return rivals.slice(-QUOTED_SPECS)
}

/** Has the conflict agent settle the merge that has stopped in the merge worktree. It fails with what is left. */
export async function settleConflict(step: Step, files: string[], sides: Sides): Promise<Result<void>> {
  const repository = await step.gitRunner.open(mergeFolderOf(step.batch()))
  return withScratchObjects(repository, [], (watched) => settleAndCheck(step, watched, files, sides))
}

async function settleAndCheck(
  step: Step,
  repository: Repository,
  files: string[],
  { base, tip }: Sides,
): Promise<Result<void>> {
  const folder = mergeFolderOf(step.batch())
  const git = step.gitRunner.at(folder)
  const { spec, agent } = step.workstream()
  if (step.catalog.isTerminal(workerOf(step)?.agent ?? agent))
    return fail('Its agent runs in a terminal, so it cannot be asked.')
  step.say(`Settling a conflict in ${nameFiles(files)}`)
  const before = await takeSnapshot(repository)
  const incoming = spec.file ? spec : { ...spec, title: commitMessage(step) }
  const session = await newSideSession(step)
  const result = await agentIn(step, session).runConflictAgent({
    cwd: folder,
    title: `Conflict: ${incoming.title}`,
    prompt: conflictPrompt(files, step.batch().base, incoming, await rivalsFor(step, files)),
    signal: step.signal,
  })
  archive(step.sessions, session)
  step.signal.throwIfAborted()
  const settler = step.sessions.get(session)
  const resetsAt = settler.ok ? settler.value.view().failure?.resetsAt : undefined
  // The user has asked for a single session's merge, and is there to choose another way.
  if (resetsAt !== undefined && !isSingle(step.batch())) throw new LimitReached(resetsAt)
  if (!result.success) return fail(`The conflict agent did not finish. ${result.error}`)

  const holdsTip = (await commitOf(git, 'MERGE_HEAD')) === tip || (await isAncestor(git, tip, 'HEAD'))
  if (!holdsTip || !(await isAncestor(git, base, 'HEAD'))) return fail('The conflict agent gave up the merge.')
  const marked = await filesWithMarkers(git, files, [base, tip])
  if (marked.length > 0) return fail(`The conflict agent left markers in ${nameFiles(marked)}.`)

  // A binary or deleted file conflicts without markers. It is settled only if the agent did something about it.
  const changes = await compareSnapshots(repository, before, await takeSnapshot(repository))
  const touched = new Set(changes.map(({ path }) => path))
  const untouched = (await unmergedFiles(git)).filter((file) => !touched.has(file))
  return untouched.length > 0 ? fail(`The conflict agent did not settle ${nameFiles(untouched)}.`) : ok()
}
