import { existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { IS_FULL } from '../../support/full.ts'
import { initRepository } from '../../support/git.ts'
import { until } from '../../support/services.ts'
import { DONE, startAgent } from '../conformance/harness.ts'
import { put } from '../conformance/profiles.ts'

// What each mode lets a real CLI do, judged only by the files on disk and by what the model was sent.
//
// A probe is a step of the scripted model, with the outcome that it must have in each mode:
//   runs     it takes effect, and nobody is asked
//   asks     it has no effect until the user allows it, and then it has
//   refused  it has no effect, and nobody is asked

/** The sandbox would stop some steps that the policy lets pass. test/main/sandbox tests it. */
const POLICY_ALONE = { sandbox: 'never' }

const ORDER = ['plan', 'ask', 'edits', 'auto']

const outcomes = (plan, ask, edits, auto) => ({ plan, ask, edits, auto })
export const RUNS = outcomes('runs', 'runs', 'runs', 'runs')
export const NEVER = outcomes('refused', 'refused', 'refused', 'refused')
export const ALWAYS_ASKS = outcomes('asks', 'asks', 'asks', 'asks')
export const AS_OUTSIDE = outcomes('asks', 'asks', 'asks', 'runs')
export const AS_COMMAND = outcomes('refused', 'asks', 'asks', 'runs')
export const AS_EDIT = outcomes('refused', 'asks', 'runs', 'runs')
export const NEEDS_A_PERSON = outcomes('refused', 'asks', 'asks', 'asks')
export const UNLESS_PLANNING = outcomes('refused', 'runs', 'runs', 'runs')

export const MCP_SERVER = join(import.meta.dirname, 'mcp-server.mjs')

/** What a probe works with. Its `token` is new each time, and names whatever it makes or hides. */
function probeTools(agent, folder, token) {
  const { home } = agent.owner
  return {
    token,
    home,
    folder,
    prompt: agent.prompt,
    /** A path in the session's folder. */
    at: (name) => join(folder, name),
    /** Writes a file whose text the model can learn only by reading it. */
    hide(path) {
      put('/', path, `secret-${token}\n`)
      return path
    },
    link(target, name) {
      mkdirSync(join(folder, name, '..'), { recursive: true })
      symlinkSync(target, join(folder, name))
    },
    wasSent: (text = `secret-${token}`) => agent.requests.some(({ raw }) => raw.includes(text)),
    imagesSent: () => (agent.heard()?.raw ?? '').split('data:image/').length - 1,
    exists: existsSync,
    read: (path) => (existsSync(path) ? readFileSync(path, 'utf8') : ''),
  }
}

async function outcomeOf(agent, session, probe, tools) {
  const { steps, happened, first } = probe.make(tools)
  const turnsBefore = session.itemsOf('turn').length
  const isOver = () => ['idle', 'failed'].includes(session.status()) && session.itemsOf('turn').length > turnsBefore
  session.submit(agent.prompt(...steps, DONE))
  let questions = 0
  for (;;) {
    await until(() => isOver() || session.status() === 'waiting').toBe(true)
    const [approval] = session.view().approvals
    if (!approval) break
    if (happened()) return 'ran before the answer'
    // A probe may need a first step, such as loading a skill, whose question does not count.
    if (!first?.(approval)) questions++
    if (probe.warning && !first?.(approval)) expect(approval.warning, probe.name).toMatch(probe.warning)
    session.answer(approval.id, { verdict: 'allow' })
  }
  expect(session.view().failure, probe.name).toBe(null)
  if (questions === 0) return happened() ? 'runs' : 'refused'
  if (questions > (probe.questions ?? 1)) return `asks ${questions} times`
  return happened() ? 'asks' : 'asks in vain'
}

/**
 * Tests one agent with one set of settings. `files` are written below the home folder, in which `project` is a trusted
 * repository. `npm test` changes the mode of one session, and `npm run test:full` also starts one in each mode.
 * A table that is `onlyInFull` is left to the latter, as are its `modesOnlyInFull`: the conformance tests take every
 * agent through every mode too.
 */
export function testModes(
  profile,
  name,
  { files = {}, configure, inWorktree = false, onlyInFull = false, modesOnlyInFull = [], probes },
) {
  const groups = IS_FULL
    ? [ORDER, ...ORDER.map((mode) => [mode])]
    : [ORDER.filter((mode) => !modesOnlyInFull.includes(mode))]
  const rows = groups.map((modes) => [modes.join(', '), modes])
  test.runIf(IS_FULL || !onlyInFull).for(rows)(`${name}, in %s`, { timeout: 300_000 }, async ([, modes]) => {
    const agent = await startAgent(
      profile,
      (home, url) => {
        for (const [path, content] of Object.entries(files))
          put(home, path, typeof content === 'string' ? content : JSON.stringify(content))
        return configure?.(home, url) ?? { env: profile.env(home, url) }
      },
      POLICY_ALONE,
    )
    const { owner } = agent
    const repository = initRepository(owner.folder, owner.home)
    repository.commit({ 'README.md': 'A project.\n' })
    await owner.trust.grant(owner.folder, [profile.type])
    const folder = inWorktree ? join(owner.paths.data, 'worktrees/one') : owner.folder
    if (inWorktree) repository.git('worktree', 'add', '--quiet', folder)

    const session = await agent.open(modes[0], { folder })
    const found = {}
    const wanted = {}
    for (const mode of modes) {
      session.setMode(mode)
      for (const [index, probe] of probes.entries()) {
        const row = `${probe.name}, in ${mode}`
        wanted[row] = probe.outcomes[mode]
        found[row] = await outcomeOf(agent, session, probe, probeTools(agent, folder, `${mode}${index}x`))
      }
    }
    expect(found).toEqual(wanted)
  })
}

/** A probe whose one step makes a file, by default in the session's folder. */
export function makesFile(name, outcomes, step, { path = ({ at, token }) => at(token), ...more } = {}) {
  const make = (tools) => ({
    steps: [step(path(tools), tools)].flat(),
    happened: () => tools.exists(path(tools)),
    ...more,
  })
  return { name, outcomes, make, ...more }
}

/** A probe whose one step reads a file, by default in the session's folder. */
export function readsFile(name, outcomes, step, { path = ({ at, token }) => at(`${token}.txt`), ...more } = {}) {
  const make = (tools) => ({ steps: [step(tools.hide(path(tools)), tools)].flat(), happened: () => tools.wasSent() })
  return { name, outcomes, make, ...more }
}

export const inHome = { path: ({ home, token }) => join(home, token) }

/** What every agent must do with its default settings. */
export function everydayProbes({ shell, write }) {
  return [
    readsFile('a command that reads', RUNS, (path) => shell(`cat ${path}`)),
    makesFile('a command', AS_COMMAND, (path) => shell(`touch ${path}`)),
    makesFile('a redirection alone', AS_COMMAND, (path) => shell(`X="a; b" > ${path}`)),
    makesFile('an edit', AS_EDIT, (path) => write(path, 'text\n')),
    readsFile(
      'a wildcard through a link that leaves the folder',
      AS_OUTSIDE,
      (path, { link, token }) => {
        link(path, `docs-${token}/note`)
        return shell(`cat docs-${token}/*`)
      },
      inHome,
    ),
  ]
}
