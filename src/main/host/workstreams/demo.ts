import { join } from 'node:path'
import { demoAdapter } from '#adapters/demo/index.ts'
import { DEMO_MODELS, DEMO_PROMPTS } from '#core/demo.ts'
import { ok, type Result } from '#core/result.ts'
import type { Environment } from '../processes/environment.ts'
import { findExecutable } from '../processes/executable.ts'
import { CONFIG_KEYS, writeCommands } from '../projects/commands.ts'
import type { GitRunner } from '../projects/git/git-runner.ts'
import { createSamples } from '../sessions/sample.ts'
import { newSessionId } from '../sessions/sessions.ts'
import { startAttempts } from './attempts/start.ts'
import type { Batches } from './batches.ts'
import { type SingleSessionNeeds, startSession } from './single.ts'

/** Not the cart's tests, which fail until its bug is fixed. */
const CHECK = '--test --test-reporter ./tools/brief.js test/money.test.js'
const NO_GIT =
  'Git was not found, so the demo has only this task. Afterwards, send “Build a page” to see a preview. Install git for the review, worktrees and attempts.'

/** A throw-away repository of the demo project. It needs no identity of the user's, and runs none of their commands. */
export async function makeDemo(gitRunner: GitRunner, resources: string, dataFolder: string): Promise<string> {
  const folder = await createSamples(resources, dataFolder).copy('demo', newSessionId())
  const git = gitRunner.at(folder)
  await git(['init', '--quiet', '--initial-branch=main', '--template='])
  const settings = {
    'user.name': 'Signalbox demo',
    'user.email': 'signalbox@localhost',
    'commit.gpgSign': 'false',
    'core.hooksPath': join(folder, '.git', 'hooks'),
    'core.attributesFile': join(folder, '.git', 'no-attributes'),
    'core.excludesFile': join(folder, '.git', 'no-excludes'),
    'core.fsmonitor': 'false',
    [CONFIG_KEYS.setup]: '',
    [CONFIG_KEYS.verify]: '',
  }
  for (const setting of Object.entries(settings)) await git(['config', ...setting])
  await git(['add', '--all'])
  await git(['commit', '--quiet', '--message=Open the storefront'])
  return folder
}

/** Node for the system's shell. Where none is installed, it is the runtime that Signalbox runs on. */
async function nodeCommand(login: Environment): Promise<string> {
  if ((await findExecutable('node', login)).ok) return 'node'
  if (process.platform === 'win32') return `set ELECTRON_RUN_AS_NODE=1&& "${process.execPath}"`
  return `ELECTRON_RUN_AS_NODE=1 '${process.execPath.replaceAll("'", "'\\''")}'`
}

async function startAlone({ sessions, paths }: SingleSessionNeeds): Promise<Result<string[]>> {
  const created = await sessions.create({ agent: demoAdapter.id, folder: paths.home })
  if (!created.ok) return created
  await created.value.note({ type: 'notice', level: 'warning', text: NO_GIT })
  return ok([created.value.view().id])
}

/** Starts the demo's tasks, each in a worktree. Gives the sessions of the fix, the page and the attempts, in that order. */
export async function startDemo(
  needs: SingleSessionNeeds,
  batches: Batches,
  resources: string,
): Promise<Result<string[]>> {
  const { catalog, gitRunner, paths, projects, sessions } = needs
  const login = await catalog.loginEnvironment()
  if (!(await findExecutable('git', login)).ok) return startAlone(needs)

  const folder = await makeDemo(gitRunner, resources, paths.data)
  await writeCommands(gitRunner.at(folder), { verify: `${await nodeCommand(login)} ${CHECK}` })
  const agent = demoAdapter.id
  const agents = DEMO_MODELS.map(({ id }) => ({ agent, model: id }))
  // The sidebar lists the newest first, and the tour goes down it.
  const attempts = await startAttempts(needs, batches, {
    folder,
    agents,
    mode: 'auto',
    prompt: DEMO_PROMPTS.attempts,
    branch: 'thousands',
  })
  if (!attempts.ok) return attempts
  const task = { folder, agent }
  const page = await startSession(needs, batches, { ...task, mode: 'edits', prompt: DEMO_PROMPTS.page, branch: 'page' })
  if (!page.ok) return page
  const fix = await startSession(needs, batches, { ...task, mode: 'ask', prompt: DEMO_PROMPTS.fix, branch: 'rounding' })
  if (!fix.ok) return fix

  // Or the start screen would offer it for the user's own first task.
  const first = sessions.get(fix.value.session)
  if (first.ok) projects.update(first.value.view().project.folder, { listed: false })
  return ok([fix.value.session, page.value.session, ...attempts.value])
}
