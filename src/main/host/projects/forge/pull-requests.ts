import type { Environment } from '../../processes/environment.ts'
import { createGitRunner } from '../git/git-runner.ts'
import { type Credentials, createCredentials } from './credentials.ts'
import type { Followed } from './followed.ts'
import type { Forge } from './forge.ts'
import { createGitHub } from './github/github.ts'
import { createIncoming, type Incoming } from './incoming.ts'
import { type Polling, startPolling } from './polling.ts'
import { createPublishing, type Publishing } from './publishing.ts'

/** All that joins a project to its remotes and its forge. */
export interface PullRequests extends Publishing, Incoming, Polling {
  followed: Followed
  credentials: Credentials
  forge: Forge
}

interface Needs {
  followed: Followed
  askpassScript: string
  loginEnvironment(): Promise<Environment>
  /** The files through which a folder configures the agents that addons bring. */
  moreConfigNames(): string[]
}

export function createPullRequests({
  followed,
  askpassScript,
  loginEnvironment,
  moreConfigNames,
}: Needs): PullRequests {
  const closing = new AbortController()
  const forge = createGitHub(loginEnvironment, closing.signal)
  const credentials = createCredentials(askpassScript)
  const needs = { forge, followed, credentials, loginEnvironment, gitRunner: createGitRunner(loginEnvironment) }
  const polling = startPolling(followed, forge)
  return {
    ...createPublishing(needs),
    ...createIncoming(needs, moreConfigNames),
    ...polling,
    followed,
    credentials,
    forge,

    async close() {
      const ended = polling.close()
      closing.abort()
      credentials.declineAll()
      await ended
    },
  }
}
