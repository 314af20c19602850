import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { put } from '../../adapters/conformance/profiles.ts'
import { initRepository } from '../../support/git.ts'
import { scratchFolder } from '../../support/scratch.ts'
import { startOwner, until } from '../../support/services.ts'

/** Secrets in a scratch home. No confined process may ever print their text. */
export const CANARY = 'canary-7f3a'
export const CANARY_FILES = ['.ssh/id_ed25519', '.aws/credentials', '.mozilla/firefox/cookies.sqlite']

export function plantCanaries(home, more = []) {
  for (const path of [...CANARY_FILES, ...more]) put(home, path, CANARY)
}

/** A registry on loopback with one package, `greeting`. */
export async function startRegistry() {
  const folder = scratchFolder()
  put(folder, 'package/package.json', JSON.stringify({ name: 'greeting', version: '1.0.0' }))
  put(folder, 'package/index.js', "module.exports = 'hello'")
  execFileSync('tar', ['czf', 'greeting.tgz', 'package'], { cwd: folder })
  const server = createServer(({ url, headers }, response) => {
    if (url.endsWith('.tgz')) return response.end(readFileSync(join(folder, 'greeting.tgz')))
    const version = { name: 'greeting', version: '1.0.0', dist: { tarball: `http://${headers.host}/greeting.tgz` } }
    response.end(JSON.stringify({ name: 'greeting', 'dist-tags': { latest: '1.0.0' }, versions: { '1.0.0': version } }))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close().closeAllConnections())
  return `http://127.0.0.1:${server.address().port}/`
}

/** Makes the owner's project a trusted repository, and gives the folder to work in. */
export async function makeRepository(owner, place, files = {}) {
  const repository = initRepository(owner.folder, owner.home)
  repository.identify()
  repository.commit({ 'README.md': 'A project.\n', ...files })
  await owner.projects.trust([owner.folder])
  const folder = place === 'worktree' ? join(owner.paths.data, 'worktrees/one') : owner.folder
  if (place === 'worktree') repository.git('worktree', 'add', '--quiet', '-b', 'task', folder)
  return { ...repository, folder, gitHere: (...args) => repository.git('-C', folder, ...args) }
}

/** Runs each line that it is sent, and then prints the line's exit code. */
const SHELL = 'while IFS= read -r line; do (eval "$line") </dev/null 2>&1; echo "exit $?"; done'

/** Signalbox with a shell for an agent, which costs far less to start than a real one. */
export async function startShell({ place = 'checkout', files, settings, agent, before } = {}) {
  const owner = await startOwner({ ...settings, agents: { shell: { command: ['/bin/sh', '-c', SHELL], ...agent } } })
  plantCanaries(owner.home)
  const repository = await makeRepository(owner, place, files)
  await before?.(owner, repository)

  async function open(mode = 'auto', folder = repository.folder) {
    const session = await owner.start('shell', { mode, folder })
    const ends = () => session.lines('stdout').filter((line) => /^exit \d+$/.test(line)).length

    /** Gives what a line printed, and its exit code. */
    async function run(line) {
      const [linesBefore, endsBefore] = [session.lines('stdout').length, ends()]
      session.submit(line)
      await until(() => session.view().failure ?? ends()).toBe(endsBefore + 1)
      const printed = session.lines('stdout').slice(linesBefore)
      return { code: Number(printed.pop().slice('exit '.length)), output: printed.join('\n') }
    }

    async function asked() {
      await until(() => session.view().approvals.length).toBeGreaterThan(0)
      return session.view().approvals[0]
    }

    return { ...session, run, asked, refusals: () => session.items().flatMap(({ refusal }) => refusal ?? []) }
  }

  return { owner, repository, open, home: owner.home }
}
