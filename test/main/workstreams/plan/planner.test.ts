import { expect, test } from 'vitest'
import { startAgent } from '../../../adapters/conformance/harness.ts'
import { codex } from '../../../adapters/conformance/profiles.ts'
import { fillDisk } from '../../../support/full-disk.ts'
import { initRepository } from '../../../support/git.ts'
import { fakeCommand, startOwner, until } from '../../../support/services.ts'

const SPECS = {
  'specs/a-receipt.md': '# Receipt\r\n\r\nPrint the Gift cards that were used on every receipt, in `src/cart.js`.\r\n',
  'specs/b-gift.md': '# Gift cards\n\nTake them at the till, in `src/cart.js`.\n\n- Do they expire?\n',
  'specs/c-export.md': '---\nverify: npm test\n---\n# Export\n\nWrite `src/export.js`.\n',
}

function withSpecs(owner, specs = SPECS) {
  const repo = initRepository(owner.folder, owner.home)
  repo.commit(specs)
  return { ...owner, repo, place: { folder: owner.folder } }
}

test('the demo agent plans and reviews, and a changed plan is what a run then follows', async () => {
  const { planner, workstreams, sessions, repo, place } = withSpecs(await startOwner({}))
  const { value: view } = await planner.run({ ...place, agent: 'demo', steps: ['propose', 'review'] })
  const { workstreams: proposed, advice } = view.proposal.answer
  expect(proposed.map(({ id, dependsOn }) => [id, ...dependsOn])).toEqual([
    ['b-gift'],
    ['a-receipt', 'b-gift'],
    ['c-export'],
  ])
  expect(advice).toEqual([{ kind: 'overlap', specs: ['a-receipt', 'b-gift'], reason: 'Both name src/cart.js.' }])
  expect(view.reviews.map(({ answer }) => answer.openQuestions)).toEqual([[], ['Do they expire?'], []])
  expect(sessions.list().map(({ mode, archived }) => ({ mode, archived }))).toEqual(
    Array(4).fill({ mode: 'plan', archived: true }),
  )

  const cycle = [...proposed.slice(1), { id: 'b-gift', dependsOn: ['a-receipt'] }]
  expect((await planner.accept(place, cycle)).error).toMatch(/^a-receipt\.md: .*cycle/)
  expect((await planner.accept(place, [{ id: 'gone', dependsOn: [] }])).error).toContain('“gone”')
  expect(repo.git('status', '--porcelain', '--ignored')).toBe('')

  expect((await planner.accept(place, proposed.toReversed())).value).toEqual(['a-receipt.md'])
  expect(repo.read('specs/a-receipt.md')).toBe(`---\r\ndependsOn: [b-gift]\r\n---\r\n${SPECS['specs/a-receipt.md']}`)
  expect((await workstreams.inspect(place)).value.specs.map(({ id }) => id)).toEqual([
    'c-export',
    'b-gift',
    'a-receipt',
  ])

  repo.write({ 'specs/b-gift.md': '# Gift cards\n\nThey never expire.' })
  const { value: latest } = await planner.latest(place)
  expect(latest.proposal).toBeUndefined()
  expect(latest.reviews.filter(({ outdated }) => outdated).map(({ id }) => id)).toEqual(['b-gift'])
})

test('a bad answer goes back to the agent once, and then the error says what is wrong with it', async () => {
  const { owner, prompt, heard } = await startAgent(codex)
  const bad = codex.answer({ workstreams: [{ id: 'a', dependsOn: ['z'], reason: '' }], advice: [] })
  const { planner, place } = withSpecs(owner, { 'specs/a.md': prompt(bad, bad) })
  const { proposal } = (await planner.run({ ...place, agent: codex.type, steps: ['propose'] })).value
  expect(proposal).toMatchObject({
    state: 'failed',
    error: expect.stringMatching(/cannot be used.*"a" depends on "z"/),
  })
  expect(heard().prompts.at(-1)).toContain('Answer again')
  expect(owner.sessions.get(proposal.session).value.view().archived).toBe(false)
})

test('an agent that cannot start is not tried for every spec, and broken specs are not planned', async () => {
  const specs = Object.fromEntries([...'abcdef'].map((id) => [`specs/${id}.md`, `# ${id}`]))
  const owner = await startOwner({ agents: { absent: { command: ['no-such-agent'] } } })
  const { planner, sessions, repo, place } = withSpecs(owner, specs)
  const request = { ...place, agent: 'absent', steps: ['review'] }
  const { reviews } = (await planner.run(request)).value
  expect(reviews.map(({ error }) => error)).toEqual(Array(6).fill(expect.stringContaining('was not found')))
  expect(sessions.list()).toHaveLength(3)

  repo.write({ 'specs/g.md': '---\ndependsOn: nothing\n---\n# g' })
  expect((await planner.run(request)).error).toMatch(/^g\.md: It depends on “nothing”/)
})

test('one folder is planned once at a time, and a stop ends every call', async () => {
  const owner = await startOwner({ agents: { silent: fakeCommand('hang') } })
  const { planner, sessions, place } = withSpecs(owner)
  const request = { ...place, agent: 'silent', steps: ['propose', 'review'] }
  const running = planner.run(request)
  await until(async () => (await planner.latest(place)).value.proposal?.state).toBe('working')
  expect((await planner.run(request)).error).toContain('being planned')
  await planner.stop(`${owner.folder}/specs`)
  const { proposal, reviews } = (await running).value
  for (const call of [proposal, ...reviews]) expect(call.error).toContain('stopped')
  expect(sessions.list().filter(({ id }) => sessions.get(id).value.hasProcess())).toEqual([])
})

test('a disk that turns out to be full does not keep the planner from closing', async () => {
  const owner = withSpecs(await startOwner({ agents: { silent: fakeCommand('hang') } }))
  const { planner } = owner
  void planner.run({ ...owner.place, agent: 'silent', steps: ['propose'] })
  await until(owner.sessions.list).toHaveLength(1)
  await owner.store.settled()

  const makeRoom = fillDisk()
  await planner.close()
  await until(owner.store.problem).toContain('cannot save')
  makeRoom()
})
