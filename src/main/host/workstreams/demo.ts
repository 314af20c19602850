import type { GitRunner } from '../projects/git/git-runner.ts'
import { createSamples } from '../sessions/sample.ts'
import { newSessionId } from '../sessions/sessions.ts'

/** A throw-away repository of the demo project, with an identity of its own, so that it needs nothing of the user's. */
export async function makeDemo(gitRunner: GitRunner, resources: string, dataFolder: string): Promise<string> {
  const folder = await createSamples(resources, dataFolder).copy('demo', newSessionId())
  const git = gitRunner.at(folder)
  await git(['init', '--quiet', '--initial-branch=main'])
  const settings = { 'user.name': 'Signalbox demo', 'user.email': 'signalbox@localhost', 'commit.gpgSign': 'false' }
  for (const setting of Object.entries(settings)) await git(['config', ...setting])
  await git(['add', '--all'])
  await git(['commit', '--quiet', '--message=Open the storefront'])
  return folder
}
