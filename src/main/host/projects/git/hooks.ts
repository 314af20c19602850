import { constants } from 'node:fs'
import { access, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { shellWord } from '#core/command-words.ts'
import type { Environment } from '../../processes/environment.ts'
import { lineOf } from './git.ts'
import type { GitRunner } from './git-runner.ts'

/** Git LFS installs this in every repository that uses it. It checks nothing, so it is not worth a question. */
const ONLY_LFS = /^#!\/bin\/sh\ncommand -v git-lfs .*\ngit lfs [\w-]+ "\$@"\s*$/

export const COMMIT_HOOKS = ['pre-commit', 'prepare-commit-msg', 'commit-msg', 'post-commit']

export interface Hooks {
  folder: string
  /** Those of the hooks asked for that exist. */
  names: string[]
  /** Makes git use that folder. */
  env: Environment
}

/** Whether git would run this file, and it is more than the hook of Git LFS. */
export async function isHook(file: string): Promise<boolean> {
  try {
    await access(file, constants.X_OK)
    return !ONLY_LFS.test(await readFile(file, 'latin1'))
  } catch {
    return false
  }
}

/**
 * Finds hooks where the user's own checkout has them. With a relative `core.hooksPath`, a worktree's folder would be
 * missing if it is generated, as Husky's is, and the agent could edit it if it is committed.
 */
export async function findHooks(gitRunner: GitRunner, repository: string, wanted: string[]): Promise<Hooks> {
  const asked = ['rev-parse', '--path-format=absolute', '--git-path', 'hooks']
  const folder = lineOf(await gitRunner.at(repository)(asked, { hooks: true }))
  const exists = await Promise.all(wanted.map((name) => isHook(join(folder, name))))
  const env = { GIT_CONFIG_COUNT: '1', GIT_CONFIG_KEY_0: 'core.hooksPath', GIT_CONFIG_VALUE_0: folder }
  return { folder, names: wanted.filter((_, index) => exists[index]), env }
}

/** The shell line that runs one hook. `git hook` takes git 2.36, so it is used only where no shell runs a script. */
export function hookLine({ folder }: Hooks, name: string): string {
  if (process.platform === 'win32') return `git hook run ${name}`
  return shellWord(join(folder, name))
}
