import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'

/** Makes a folder a repository, with a git that knows nothing of the machine's own settings. */
export function initRepository(top, home) {
  const env = { HOME: home, PATH: '/usr/bin:/bin', GIT_CONFIG_NOSYSTEM: '1', GIT_OPTIONAL_LOCKS: '0' }
  const identity = ['-c', 'user.name=Ada', '-c', 'user.email=ada@example.com']
  const git = (...args) =>
    execFileSync('git', [...identity, ...args], { cwd: top, env, encoding: 'utf8', stdio: 'pipe' })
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
    /** Adds a submodule with these files. Its remote is a repository in the home folder, which this gives. */
    addSubmodule(path, files) {
      const remote = mkdtempSync(join(home, 'remote-'))
      const upstream = initRepository(remote, home)
      upstream.commit(files)
      git('-c', 'protocol.file.allow=always', 'submodule', '--quiet', 'add', remote, path)
      git('commit', '--quiet', '--message=Add a submodule')
      return { ...upstream, folder: remote }
    },
    /** Gives Signalbox's own git, and the agents', an identity. */
    identify: () => writeFileSync(join(home, '.gitconfig'), '[user]\nname = Ada\nemail = ada@example.com\n'),
    hook: (name, script, folder = '.git/hooks') =>
      write({ [`${folder}/${name}`]: `#!/bin/sh\n${script}\n` }, { mode: 0o755 }),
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
