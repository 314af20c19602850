// What the tests of moving a task share.
import { execFileSync } from 'node:child_process'
import { lstatSync, readFileSync, readlinkSync } from 'node:fs'
import { join } from 'node:path'
import { moveTask } from '#main/client/move-task.ts'

/** Git in a folder that may be another user's. */
export function gitAt(folder, home) {
  const env = { HOME: home, PATH: '/usr/bin:/bin', GIT_CONFIG_NOSYSTEM: '1', GIT_OPTIONAL_LOCKS: '0' }
  return (...args) =>
    execFileSync('git', ['-c', 'safe.directory=*', ...args], { cwd: folder, env, encoding: 'utf8', stdio: 'pipe' })
}

/** HEAD, the index, and each file that git does not ignore. */
export function stateOf(folder, home) {
  const git = gitAt(folder, home)
  const paths = git('ls-files', '-z', '--cached', '--others', '--exclude-standard').split('\0').slice(0, -1)
  const files = paths.map((path) => {
    const file = join(folder, path)
    const found = lstatSync(file, { throwIfNoEntry: false })
    if (!found?.isFile()) return [path, found && readlinkSync(file)]
    return [path, { isExecutable: Boolean(found.mode & 0o100), bytes: readFileSync(file, 'base64') }]
  })
  return {
    head: git('rev-parse', 'HEAD'),
    index: git('ls-files', '--stage'),
    status: git('status', '--porcelain'),
    files: Object.fromEntries(files),
  }
}

export const move = (connect, request, watch = {}) =>
  moveTask(connect, request, { signal: new AbortController().signal, onProgress() {}, ...watch })
