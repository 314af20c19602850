import { mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { initRepository } from '../../support/git.ts'

/** Each piece of work is a file that holds one token, which is found again wherever it ends up. */
const TOKEN = /token-\d+;/g

export const BASE_FILES = {
  '.gitignore': '*.log\nout/\n',
  'src/tracked': 'base\n',
  'far/tracked': 'base\n',
  contested: 'base\n',
}

/** What a repository can have before a session starts in it. */
export const ODDITIES = {
  submodule: (project) => project.addSubmodule('vendor/lib', { tracked: 'base\n', '.gitignore': '*.log\n' }),
  'submodule not checked out'(project) {
    project.addSubmodule('vendor/absent', { tracked: 'base\n' })
    project.git('submodule', '--quiet', 'deinit', 'vendor/absent')
  },
  link(project) {
    mkdirSync(join(project.home, 'outside'))
    symlinkSync(join(project.home, 'outside'), join(project.folder, 'linked'))
    project.commit({})
  },
  sparse: (project) => project.git('sparse-checkout', 'set', 'src', 'vendor'),
}

/** Where work is written, in the user's checkout or in the worktree. Without its oddity, a path is an ordinary one. */
export const PATHS = [
  'new',
  'src/tracked',
  'far/tracked',
  'far/new',
  'run.log',
  'out/ignored',
  'vendor/lib/tracked',
  'vendor/lib/new',
  'vendor/lib/run.log',
  'vendor/absent/new',
  'app/main',
  'linked/new',
]

/** Git may refuse what a user tries, which then changes nothing. */
export function tryGit(project, folder, ...args) {
  try {
    return project.git('-C', folder, ...args)
  } catch {
    return undefined
  }
}

export function writeFile(path, text) {
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, text)
}

/** What the user or an agent can do after writing a file. */
export const FOLLOW_UPS = {
  nothing() {},
  stage: (project, file) => tryGit(project, dirname(file), 'add', '--sparse', file),
  commit(project, file) {
    tryGit(project, dirname(file), 'add', '--sparse', file)
    tryGit(project, dirname(file), 'commit', '--message=Work', file)
  },
  'git init'(project, file) {
    if (tryGit(project, dirname(file), 'rev-parse', '--show-prefix')?.trim())
      initRepository(dirname(file), project.home)
  },
  'commit in a new repository'(project, file) {
    FOLLOW_UPS['git init'](project, file)
    FOLLOW_UPS.commit(project, file)
  },
}

/** Leaves a checkout in a merge or a rebase that has stopped on a conflict, if git will start one. */
export function stopHalfWay(project, top, command) {
  const side = join(project.home, 'side')
  const head = project.git('-C', top, 'rev-parse', 'HEAD').trim()
  project.git('worktree', 'add', '--quiet', '--detach', side, head)
  const commitIn = (folder) => {
    writeFile(join(folder, 'contested'), `${folder} ${head}\n`)
    return tryGit(project, folder, 'commit', '--message=Contest', 'contested')
  }
  commitIn(side)
  const rival = project.git('-C', side, 'rev-parse', 'HEAD').trim()
  rmSync(side, { recursive: true })
  project.git('worktree', 'remove', '--force', side)
  if (commitIn(top) !== undefined) tryGit(project, top, command, rival)
}

export const tokensIn = (text) => text?.match(TOKEN) ?? []

/** The tokens in the files below a folder, and the repositories there. Links are not followed. */
function survey(folder, found = { tokens: new Set(), repositories: [] }) {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name)
    if (entry.name === '.git') found.repositories.push(folder)
    else if (entry.isDirectory()) survey(path, found)
    else if (entry.isFile() && !entry.name.startsWith('signalbox.'))
      for (const token of tokensIn(readFileSync(path, 'latin1'))) found.tokens.add(token)
  }
  return found
}

/** The tokens on the disk, or that a ref or an index leads to. Checkpoints, reflogs and the database do not count. */
export function surviving(project, folders) {
  const { tokens, repositories } = folders.reduce((found, folder) => survey(folder, found), undefined)
  for (const repository of repositories) {
    const history = tryGit(project, repository, 'log', '--all', '--patch', '-m', '--format=')
    const staged = tryGit(project, repository, 'grep', '--cached', 'token-')
    for (const token of [...tokensIn(history), ...tokensIn(staged)]) tokens.add(token)
  }
  return tokens
}
