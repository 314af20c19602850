import { randomUUID } from 'node:crypto'
import { mkdir } from 'node:fs/promises'
import { join } from 'node:path'
import type { InputOf } from '#core/contract/contract.ts'
import { continuationOf } from '#core/session/failure.ts'
import type { Prompt, SessionView } from '#core/session/session.ts'
import { TITLE_CHARS } from '#core/session/title.ts'
import { oneLine } from '#core/text.ts'
import { placeInside } from '../../../system/files/folder.ts'
import { ask, fieldsOf, type Git } from '../../projects/git/git.ts'
import { agentConfigAmong } from '../../projects/trust/agent-config.ts'
import { retell } from '../../sessions/fork-session.ts'
import { type ConversationSession, conversationOf } from '../../sessions/session.ts'
import { addSingle, holdForSetUp, takeBackSingle } from '../single.ts'
import { findStartingPoint, findTop } from '../starting-point.ts'
import { nameFiles } from '../worktree.ts'
import { placeHistory } from './carried-history.ts'
import { type CarriedRun, readLog, storeLog } from './carried-log.ts'
import { locateAgent } from './destination.ts'
import { type MoveNeeds, must } from './needs.ts'
import { type Manifest, openParcel } from './parcel.ts'
import { ensureBase, fillWorktree, placeBranch, takeObjects } from './unpack-files.ts'

const REMEMBERS = 'The agent remembers the conversation.'
const RETOLD = 'The agent cannot take up the conversation here, so its messages go with your next one.'
const LEFT_BEHIND = 'Ignored files did not come along, and earlier turns cannot be rewound.'
const NOT_FOLLOWED = 'Its pull request is not followed here. That takes “gh”, and a branch with the request’s name.'
const LFS_CONFIG = '.lfsconfig'

type Arrival = InputOf<'unpackTask'>

const held = ({ text, images }: Manifest['queue'][number]): Prompt => ({ id: randomUUID(), text, images, held: true })

/** A trusted project's agent obeys these files unasked. All of them count, since an old hook can run a script that is new. */
async function refuseConfig(git: Git, snapshot: string, moreNames: string[]): Promise<void> {
  const files = agentConfigAmong(fieldsOf(await git(['ls-tree', '-r', '-z', '--name-only', snapshot])), moreNames)
  // It names the server that Git LFS calls on checkout. The three commits hold the files, the index and HEAD.
  const [own, ...sent] = await Promise.all(
    ['HEAD', snapshot, `${snapshot}~1`, `${snapshot}~2`].map((commit) =>
      ask(git, 'rev-parse', '--verify', `${commit}:${LFS_CONFIG}`),
    ),
  )
  if (sent.some((blob) => blob !== undefined && blob !== own)) files.push(LFS_CONFIG)
  if (files.length === 0) return
  throw new Error(
    `This task has files that can run programs or call servers here: ${nameFiles(files)}. If you trust its changes, let them be obeyed, and move it again.`,
  )
}

/** What the agent is told at once, if anything, and what waits for the user. */
function sortMessages({ interrupted, queue }: Manifest, { goesOn, prompt = '' }: Arrival) {
  const unfinished = interrupted && { ...interrupted, text: continuationOf(interrupted.text) }
  const text = [unfinished?.text, prompt.trim()].filter(Boolean).join('\n\n')
  const next = text ? { text, images: unfinished?.images } : undefined
  return goesOn ? { first: next, waiting: queue } : { waiting: next ? [next, ...queue] : queue }
}

/** Gives the messages so far, if the agent has to be told them. */
async function restoreConversation(
  { store, forks }: MoveNeeds,
  session: ConversationSession,
  { manifest, runs, nativeId }: { manifest: Manifest; runs: CarriedRun[]; nativeId?: string },
): Promise<string | undefined> {
  const { id } = session.view()
  const at = manifest.memory?.at
  await storeLog(store, id, runs)
  for (const jump of manifest.jumps) await forks.addJump(id, jump)
  if (nativeId === undefined) {
    return must(await store.read('lastPrompt', id)) && retell(store, id, 'end', manifest.jumps)
  }
  if (at === undefined) session.update({ nativeId })
  else await forks.borrow(id, { nativeId, at })
  return undefined
}

/** Makes a session in a new worktree of a parcel. If that fails, it takes back what it has made. */
export async function unpackTask(needs: MoveNeeds, sealed: Buffer, arrival: Arrival): Promise<SessionView> {
  const { gitRunner, batches, sessions, projects, pullRequests, store, paths } = needs
  const { agent, folder: named, from, isTrusted } = arrival
  const { manifest, objects, log, history } = await openParcel(sealed)
  const runs = await readLog(log)
  const { snapshot, memory, model, effort, usage } = manifest
  const title = oneLine(manifest.title, TITLE_CHARS)
  const mode = isTrusted || manifest.mode === 'plan' ? manifest.mode : 'ask'
  const { repository } = must(await findTop(gitRunner, named, paths.home))
  const git = gitRunner.at(repository)
  const located = await locateAgent(needs, agent, repository)
  const head = await takeObjects(git, objects, snapshot)
  if (!arrival.obeysConfig) await refuseConfig(git, snapshot, [...(located.adapter.configFiles ?? [])])
  const undo: (() => Promise<unknown>)[] = []

  async function build(): Promise<SessionView> {
    const { base } = manifest
    if (base !== undefined) undo.push(await ensureBase(git, base, manifest.basePoint))
    const start = must(await findStartingPoint(gitRunner, named, paths.home, base))
    const branch = await placeBranch(git, head, { branch: manifest.branch, base: start.base, title, isTrusted })
    undo.push(branch.undo)
    const own = {
      branch: branch.name,
      madeBranch: branch.isNew ? branch.name : undefined,
      skipsSetup: !arrival.runsSetup,
    }
    const single = await addSingle(needs, batches, start, { agent, mode, title }, own)
    const { worktree, session: id } = single.workstream
    undo.push(() => takeBackSingle(needs, batches, single))
    await fillWorktree(gitRunner.at(worktree), snapshot)
    const folder = join(worktree, (await placeInside(worktree, `./${manifest.prefix}`)) ?? '')
    await mkdir(folder, { recursive: true })
    const nativeId = memory && (await placeHistory(located, memory.nativeId, history, { folder, home: paths.home }))

    const { first, waiting } = sortMessages(manifest, arrival)
    const account = must(sessions.chooseAccount(agent, repository))
    const seed = { id, agent, account, folder, title, mode, model, effort, usage, queue: waiting.map(held) }
    const session = must(conversationOf(sessions.adopt(seed)))
    undo.push(() => sessions.remove(id))
    void store.write({ op: 'queue', session: id, queue: seed.queue })
    const restoring = restoreConversation(needs, session, { manifest, runs, nativeId })
    session.holdUntil(restoring)
    const retold = await restoring
    const text = `Moved here from ${from}. ${retold ? RETOLD : REMEMBERS} ${LEFT_BEHIND}`
    await session.note({ type: 'notice', level: 'info', text })
    if (manifest.hasRequest) {
      undo.push(async () => pullRequests.followed.set(worktree, undefined))
      const subject = { top: worktree, checkout: repository, holder: worktree, base: start.base }
      const found = await pullRequests.followExisting(subject).catch(() => undefined)
      if (!found?.ok || !found.value) await session.note({ type: 'notice', level: 'warning', text: NOT_FOLLOWED })
    }
    if (retold && !first) {
      const attached = JSON.stringify({ images: [], pastes: [retold] })
      void store.write({ op: 'draft', session: id, part: 'attached', text: attached })
    }

    projects.update(session.view().project.folder, { listed: true })
    void holdForSetUp(single, session)
      .then(() => single.runner.phaseEnd(single.workstream.spec.id))
      .then(single.runner.refresh)
    const moved = `This task has moved to another machine. Its files are now in ${folder}.`
    if (first) session.submit([first.text, moved, retold].filter(Boolean).join('\n\n'), first.images)
    await store.settled()
    return session.view()
  }

  return build().catch(async (error) => {
    for (const step of undo.reverse()) await step().catch(() => {})
    throw error
  })
}
