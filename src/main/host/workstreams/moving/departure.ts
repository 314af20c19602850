import { basename } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { isDeepStrictEqual } from 'node:util'
import type { TaskOutline } from '#core/contract/moves.ts'
import { messageOf } from '#core/result.ts'
import { isAway } from '#core/session/handoff.ts'
import { COMMAND, type SessionView } from '#core/session/session.ts'
import { isDue, isSingle } from '#core/workstreams/batch.ts'
import { secretsAmong } from '../../../system/diagnostics/redactor.ts'
import { isWithin } from '../../../system/files/folder.ts'
import { holderOf } from '../../projects/forge/followed.ts'
import { ask } from '../../projects/git/git.ts'
import { runTurn } from '../../sessions/hosted.ts'
import type { ConversationSession } from '../../sessions/session.ts'
import type { Departure } from '../service.ts'
import { findTop } from '../starting-point.ts'
import { packHistory } from './carried-history.ts'
import { packLog } from './carried-log.ts'
import { listLandmarks } from './landmarks.ts'
import { type MoveNeeds, must } from './needs.ts'
import { checkFilesCanMove, commitTrees, departuresOf, packObjects, readTrees, type Trees } from './pack-files.ts'
import { type Manifest, sealParcel } from './parcel.ts'

/** By then an agent that ignores the interrupt has been ended. */
const STOP_WAIT_MS = 6000
/** A shorter value may be an ordinary word, and one with these marks is spelt otherwise in JSON. */
const KEY = /^[^"\\]{16,}$/

const isInTurn = ({ status }: SessionView) => ['working', 'waiting', 'paused'].includes(status)

function workIn({ batches }: MoveNeeds, top: string) {
  for (const batch of batches.records()) {
    const workstream = batch.workstreams.find(({ worktree }) => worktree === top)
    if (workstream) return { batch, workstream }
  }
  return undefined
}

function othersIn({ sessions }: MoveNeeds, top: string, own: string): SessionView[] {
  const isOther = ({ id, archived, agent }: SessionView) => id !== own && !archived && agent !== COMMAND
  return sessions.list().filter((each) => isOther(each) && isWithin(top, each.folder))
}

function requestOf({ pullRequests, projects }: MoveNeeds, { id, workspace }: SessionView) {
  return pullRequests.followed.get(holderOf(projects.workspace(workspace), id))
}

/** Throws the reason why it cannot be moved. */
async function findTask(needs: MoveNeeds, id: string) {
  const { sessions, catalog, gitRunner, paths } = needs
  const session = must(sessions.get(id))
  const view = session.view()
  // It would arrive as the user's own work, and so get the copied secrets and the set-up.
  if (requestOf(needs, view)?.isStranger)
    throw new Error('A stranger’s pull request cannot be moved. Paste its address on the other host.')
  if (session.kind === 'import') throw new Error('This session is being imported. Wait for that to end.')
  if (session.kind !== 'conversation' || !catalog.adapterOf(view.agent)?.conversational)
    throw new Error('Only a conversation with an agent can be moved.')
  if (isAway(view)) throw new Error('This session is in its agent’s own terminal. Take it back first.')
  const { repository: top, prefix } = must(await findTop(gitRunner, view.folder, paths.home))
  const work = workIn(needs, top)
  if (work && !isSingle(work.batch))
    throw new Error('A workstream of a spec cannot be moved: its batch merges it here.')
  if (work && isDue(work.workstream) && work.workstream.phase !== 'working')
    throw new Error('Its worktree is being prepared, updated or merged. Wait for that to end.')
  const busy = othersIn(needs, top, id).find((other) => isInTurn(other) && catalog.adapterOf(other.agent))
  if (busy) throw new Error(`The session “${busy.title}” is at work in the same files. Stop it, or let it finish.`)
  await checkFilesCanMove(gitRunner, view.project.folder, top)
  return { session, top, prefix }
}

export async function outlineTask(needs: MoveNeeds, id: string): Promise<TaskOutline> {
  const { session, top } = await findTask(needs, id)
  const { agent, project } = session.view()
  return { agent, name: basename(project.folder), landmarks: await listLandmarks(needs.gitRunner.at(top)) }
}

/** An agent that is interrupted first leaves a history that it can resume. Gives the message that it was at work on. */
async function bringToRest({ sessions, store }: MoveNeeds, session: ConversationSession) {
  const wasAtWork = isInTurn(session.view())
  session.stop()
  // Only a turn that had begun has to stop. Before that, its message is still in the queue.
  const { id, status, queue, failure } = session.view()
  const unsent = wasAtWork && status !== 'stopping' && !failure?.unanswered ? queue[0] : undefined
  await Promise.race([runTurn(sessions, session, undefined, true, 0), delay(STOP_WAIT_MS, undefined, { ref: false })])
  await session.close('stopped')
  await store.unlessStalled()
  const problem = store.problem()
  if (problem) throw new Error(problem)
  if (unsent) return session.record().queue.find((prompt) => prompt.id === unsent.id)
  return wasAtWork ? must(await store.read('lastPrompt', id)) : undefined
}

async function packConversation({ catalog, accounts, forks, store, paths }: MoveNeeds, session: ConversationSession) {
  const record = session.record()
  const { id, folder, title, mode, model, effort, usage, queue } = record
  const { nativeId, at } = await forks.toResume(record)
  const located = await accounts.locate(record, folder)
  const place = { folder, home: paths.home }
  const history = located.ok && nativeId ? await packHistory(located.value, nativeId, place) : undefined
  const env = located.ok ? located.value.environment() : await catalog.loginEnvironment()
  const told = {
    ...{ title, mode, model, effort, usage, queue },
    jumps: await forks.jumps(id),
    memory: history && nativeId ? { nativeId, at } : undefined,
  } satisfies Partial<Manifest>
  const secrets = secretsAmong(env).filter((secret) => KEY.test(secret))
  return { told, secrets, log: await packLog(store, id), history: history ?? Buffer.alloc(0) }
}

/** Throws the reason to keep it. The user's own checkout or worktree is never touched. */
async function removeWorktree(needs: MoveNeeds, top: string, id: string, packed: Trees): Promise<void> {
  const { finishing, docks, gitRunner } = needs
  const work = workIn(needs, top)
  if (!work) return
  const { batch, workstream } = work
  if (othersIn(needs, top, id).length > 0) throw new Error('Other sessions use it.')
  if (docks.busy().some(({ kind, folder }) => kind === 'shell' && isWithin(top, folder)))
    throw new Error('A terminal in it is running a command.')
  await needs.batches.get(batch.id)?.phaseEnd(workstream.spec.id)
  // First, so that a change after the comparison is noticed too.
  const { digest } = must(await finishing.previewDiscard(batch.id, workstream.spec.id))
  await checkFilesCanMove(gitRunner, batch.repository, top)
  if (!isDeepStrictEqual(await readTrees(gitRunner.at(top), top, workstream.copied), packed))
    throw new Error('Its files have changed since they were sent.')
  must(await finishing.discard(batch.id, workstream.spec.id, digest))
}

export async function packTask(needs: MoveNeeds, id: string, without: string[]): Promise<Departure> {
  const { session, top, prefix } = await findTask(needs, id)
  const git = needs.gitRunner.at(top)
  const hold = Promise.withResolvers<void>()
  let ref: string | undefined
  let hasLeft = false

  async function callOff(): Promise<void> {
    if (hasLeft) return
    hold.resolve()
    if (ref) await ask(git, 'update-ref', '-d', ref)
  }

  async function pack(): Promise<Departure> {
    const interrupted = await bringToRest(needs, session)
    // The turn may have begun a merge, for one, since the first look.
    await checkFilesCanMove(needs.gitRunner, session.view().project.folder, top)
    const workspace = needs.projects.workspace(session.view().workspace)
    const current = (await ask(git, 'branch', '--show-current')) || undefined
    const branches =
      workspace.kind === 'worktree' ? { branch: current, base: workspace.base ?? undefined } : { base: current }
    const trees = await readTrees(git, top, workIn(needs, top)?.workstream.copied ?? [])
    const snapshot = await commitTrees(git, trees)
    const kept = `${departuresOf(branches.branch)}/${id}-${Date.now()}`
    await git(['update-ref', kept, snapshot, ''])
    ref = kept
    const objects = await packObjects(git, kept, without)
    const { told, secrets, ...parts } = await packConversation(needs, session)
    const queue = told.queue.filter((prompt) => prompt !== interrupted)
    const basePoint = branches.base && (await ask(git, 'merge-base', `refs/heads/${branches.base}`, trees.head))
    const hasRequest = requestOf(needs, session.view())?.state === 'open'
    const manifest = { ...told, ...branches, basePoint, hasRequest, queue, interrupted, snapshot, prefix }

    async function leave(to: string): Promise<string | undefined> {
      hasLeft = true
      // A message that came meanwhile must not start the agent here.
      await session.close('stopped')
      hold.resolve()
      for (const prompt of told.queue) session.unqueue(prompt.id)
      const text = `Moved to ${to}, where it goes on. Git keeps the files that were sent as ${kept}.`
      await session.note({ type: 'notice', level: 'info', text })
      if (session.view().queue.length > 0)
        return 'A message came while the task was on its way. It waits in the old session, which stays.'
      session.update({ archived: true, unread: false })
      const reason = await removeWorktree(needs, top, id, trees).then(() => undefined, messageOf)
      const remark = reason && `The old worktree stays, in ${top}. ${reason}`
      if (remark) await session.note({ type: 'notice', level: 'warning', text: remark })
      if (othersIn(needs, top, id).length === 0 && !remark) await needs.docks.closeWorkspace(workspace.folder)
      await needs.store.unlessStalled()
      return remark
    }

    return {
      parcel: await sealParcel({ manifest, objects, ...parts }, secrets),
      leave,
      callOff,
      released: hold.promise,
    }
  }

  session.holdUntil(hold.promise)
  return pack().catch(async (error) => {
    await callOff()
    throw error
  })
}
