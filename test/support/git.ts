import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'

/** Makes a folder a repository, with a git that knows nothing of the machine's own settings. */
export function initRepository(top, home) {
  const env = { HOME: home, PATH: '/usr/bin:/bin', GIT_CONFIG_NOSYSTEM: '1', GIT_OPTIONAL_LOCKS: '0' }
  const identity = ['-c', 'user.name=Ada', '-c', 'user.email=ada@example.com']
  const git = (...args) => execFileSync('git', [...identity, ...args], { cwd: top, env, encoding: 'utf8' })
  const read = (path, encoding = 'utf8') =>
    existsSync(join(top, path)) ? readFileSync(join(top, path), encoding) : null
  function write(files, options) {
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(join(top, path)), { recursive: true })
      writeFileSync(join(top, path), content, options)
    }
  }
  git('init', '--quiet', '--initial-branch=main')
  return {
    git,
    read,
    write,
    commit(files) {
      write(files)
      git('add', '.')
      git('commit', '--quiet', '--message=Start')
    },
    /** All that is the user's own: the index byte for byte, HEAD, the branches and the stash. */
    own: () => ({
      index: read('.git/index', 'hex'),
      head: read('.git/HEAD'),
      refs: git('for-each-ref', 'refs/heads', 'refs/stash'),
      stash: git('stash', 'list'),
    }),
  }
}
