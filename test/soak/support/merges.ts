import assert from 'node:assert/strict'
import { setTimeout as delay } from 'node:timers/promises'
import { waitFor } from './kills.ts'

const MERGE_GUESS_MS = 700
/** The later ones fall in a merge that takes up what a kill left. */
const KILLS_IN_ONE = 3
/** It leaves a process behind, which has to end with it. */
const CHECK = 'echo check >> "$HOME/ledger"; echo Checked; sleep 120 & sleep 0.05'

/** The states in which each victim may leave a merge. */
const LEFT_AS = {
  host: ['interrupted'],
  relay: ['open', 'review', 'waiting', 'failed'],
  agent: ['waiting'],
  link: [],
  window: [],
}

/** Kills in the merges of specs, some with a conflict for an agent, and of tasks, some squashed. */
export async function killInMerges(rig, kills) {
  const { random, victim } = kills
  const { git, read, write, commit } = rig.repository
  const folder = rig.onHost(rig.folder)
  const tip = () => read('.git/refs/heads/main')
  git('config', 'signalbox.verify', CHECK)

  async function rested(id, isReady = () => true) {
    let found = null
    await waitFor(
      () => `the work to rest, with ${JSON.stringify(found)}`,
      async () => {
        found = (await rig.must('listBatches')).find((batch) => batch.id === id)
        return found.state !== 'running' && isReady(found.workstreams[0])
      },
      25,
    )
    return found.workstreams[0]
  }

  /** Gives the batch, once its agent has done the work. */
  async function build(round, kind) {
    const prompt = `build: echo work >> ${round}.txt; echo built-${round} >> "$HOME/ledger"`
    const settle = `settle: echo settle >> "$HOME/ledger"; sleep 0.05; echo work > ${round}.txt`
    const options = { folder, agent: 'builds', mode: 'auto' }
    write({ [`specs/${round}/work.md`]: `# Work\n\n${prompt}\n${settle}\n` })
    rig.own()
    if (kind === 'spec' || kind === 'conflict')
      return (await rig.must('startBatch', { ...options, specs: `specs/${round}`, atOnce: 1, review: true })).id
    const { id } = await rig.must('createWorktreeSession', { ...options, prompt, branch: `task-${round}` })
    return (await rig.must('listBatches')).find(({ workstreams }) => workstreams[0].session === id).id
  }

  function askToMerge(batch, { id, state }, kind) {
    if (state === 'review') return rig.must('approveWork', { batch, id })
    if (state === 'interrupted' || state === 'failed') return rig.must('retryWork', { batch, id })
    return rig.must('mergeWork', { batch, id, squash: kind === 'squash' ? 'All in one' : undefined })
  }

  async function kill(batch, kind, base) {
    const isLate = victim === 'host' && random.next() < 0.2
    kills.begin(isLate ? 'as the base moves' : kind)
    if (isLate) await waitFor('the base to move', () => tip() !== base, 1)
    else if (victim === 'relay' || victim === 'agent') {
      await waitFor('a victim', () => rig.hasVictim() || tip() !== base, 2)
      await delay(random.next() * (victim === 'relay' ? 300 : 80))
    } else await kills.pause(MERGE_GUESS_MS)
    await rig.look()
    const hit = rig.kill()
    const wasEarly = tip() === base
    if (hit) await rig.recover()
    const { state } = await rested(batch)
    kills.end(hit && (wasEarly || state === 'interrupted'))
    await rig.expectOnly()
    await rig.shown.check(rig)
    return hit
  }

  for (let round = 1; !kills.areDone(); round++) {
    // The only agent in a merge is the one that settles a conflict.
    const kind = victim === 'agent' ? 'conflict' : random.pick(['spec', 'conflict', 'task', 'squash'])
    const batch = await build(round, kind)
    let work = await rested(batch, ({ diff }) => diff?.files === 1)
    commit({ [kind === 'conflict' ? `${round}.txt` : 'rival.txt']: `rival ${round}\n` })
    rig.own()
    const base = tip()
    const before = { check: rig.timesNoted('check'), settle: rig.timesNoted('settle') }

    let requests = 0
    while (work.state !== 'merged') {
      await askToMerge(batch, work, kind)
      const hit = requests++ < KILLS_IN_ONE && !kills.areDone() && (await kill(batch, kind, base))
      work = await rested(batch)
      assert(['merged', ...(hit ? LEFT_AS[victim] : [])].includes(work.state), JSON.stringify(work))
      // The base has all of the work or none, and the user's checkout is whole.
      assert.equal(git('status', '--short'), '')
    }

    const added = git('log', '--first-parent', '--format=%p', `${base.trim()}..main`).trim().split('\n')
    assert.deepEqual(
      added.map((parents) => parents.split(' ').length),
      [kind === 'squash' ? 1 : 2],
    )
    assert.deepEqual([read(`${round}.txt`), rig.timesNoted(`built-${round}`)], ['work\n', 1])
    // A check that fails, as one does whose relay is killed, is tried on the base too.
    const checks = rig.timesNoted('check') - before.check
    assert(checks >= 1 && checks <= requests * (victim === 'relay' ? 2 : 1), `${checks} checks for ${requests} merges.`)
    assert(rig.timesNoted('settle') - before.settle <= requests, 'A conflict was settled twice in one merge.')
    assert.deepEqual((await rig.must('cleanUpBatch', { batch })).kept, [])
    await rig.expectOnly()
  }
  git('fsck', '--no-dangling')
  await rig.expectSound()
}
