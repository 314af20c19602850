import { expect, test } from 'vitest'
import { claude, codex, PROFILES } from '../../adapters/conformance/profiles.ts'
import { IS_FULL } from '../../support/full.ts'
import { createGate } from '../../support/model-server/index.ts'
import { until } from '../../support/services.ts'
import { startProject } from './harness.ts'

async function setUp(profile) {
  const project = await startProject([profile])
  project.write({ 'notes.txt': 'one\n2\nthree\n', 'new.txt': 'fresh\n' })
  const { id: session } = project
    .services()
    .sessions.adopt({ agent: 'scripted', folder: project.folder, title: 'Count in digits' })
    .view()
  const request = { session, scope: 'uncommitted', agent: profile.type }
  const opinion = () => project.view(session).opinion
  const reaches = (state) => expect.poll(opinion, { timeout: 60_000 }).toMatchObject({ state })
  return { ...project, session, request, opinion, reaches, findings: () => project.must('listFindings', { session }) }
}

test.for(IS_FULL ? PROFILES : [codex])(
  '$type reviews, can change nothing, and its findings last',
  { timeout: 120_000 },
  async (profile) => {
    const project = await setUp(profile)
    const { must, session, folder } = project
    const findings = [
      { path: `${folder}/notes.txt`, line: 2, text: 'A digit among words.' },
      { path: 'notes.txt', line: 90, text: 'Past the end.' },
      { path: 'old.txt', line: null, text: 'This needed the change too.' },
    ]
    project.scripts.default = [
      profile.write(`${folder}/mine.txt`, 'mine\n'),
      profile.shell('touch touched.txt'),
      profile.answer({ summary: 'Nearly.', findings }),
      { text: 'Done.' },
    ]
    const status = project.git('status', '--porcelain')
    await must('askForReview', project.request)
    expect((await project.call('askForReview', project.request)).error).toMatch(/under way/)
    await project.reaches('done')

    expect(project.git('status', '--porcelain')).toBe(status)
    const brief = project.model.requests.at(-1).prompts.join('\n')
    for (const part of ['Count in digits', '\t-two\n2\t+2', '## new.txt (new)']) expect(brief).toContain(part)
    expect(project.opinion()).toMatchObject({ message: 'Nearly.', found: 3 })
    expect(project.view(project.opinion().reviewer)).toMatchObject({ mode: 'plan', archived: true })
    const [first, ...others] = await project.findings()
    expect([first, ...others]).toMatchObject([
      { agent: profile.type, path: 'notes.txt', line: 2, code: '2', text: 'A digit among words.' },
      { path: 'notes.txt', line: 90, code: undefined },
      { path: 'old.txt', line: undefined, text: 'This needed the change too.' },
    ])

    await must('dropFinding', { session, finding: first.id })
    await project.restart()
    expect(await project.findings()).toEqual(others)
    expect(project.view(session).findingsChangedAt).toBeGreaterThan(0)
  },
)

test('a review that is refused, cancelled, unusable or cut short says so', { timeout: 120_000 }, async () => {
  const project = await setUp(claude)
  const { must, call, request, session, scripts, model } = project
  expect((await call('askForReview', { ...request, agent: 'scripted' })).error).toMatch(/no plan mode/)

  const { gate, release } = createGate()
  async function startHeldReview() {
    const before = model.requests.length
    scripts.default = [{ text: 'Reading it all.', gate }]
    await must('askForReview', request)
    await until(() => model.requests.length).toBeGreaterThan(before)
  }
  await startHeldReview()
  expect(project.view(project.opinion().reviewer)).toMatchObject({ status: 'working', archived: true })
  await must('endReview', { session })
  expect(project.opinion().state).toBe('stopped')

  scripts.default = [{ error: { status: 400, message: 'No such model.' } }]
  await must('askForReview', request)
  await project.reaches('failed')
  expect(project.opinion().message).toContain('No such model.')

  await startHeldReview()
  await project.restart()
  release()
  expect(project.opinion()).toMatchObject({ state: 'failed', message: expect.stringContaining('closed') })
  await must('endReview', { session })
  expect([project.opinion(), await project.findings()]).toEqual([undefined, []])

  project.commit({})
  expect((await call('askForReview', request)).error).toMatch(/nothing to review/)
})
