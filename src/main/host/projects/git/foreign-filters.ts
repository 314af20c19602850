import type { Environment } from '../../processes/environment.ts'
import { fieldsOf, type Git } from './git.ts'

/** What `git lfs install` writes. */
const GIT_LFS = /^git-lfs (clean -- %f|smudge( --skip)? -- %f|filter-process( --skip)?)$/
const FILTER_COMMAND = /^(filter\..*)\.(clean|smudge|process)$/s

/**
 * A repository inside a workspace may be one that an agent has made, with a configuration of its choosing. Gives the
 * variables under which git runs none of the filters that it names, and calls no remote.
 */
export async function withoutOwnFilters(git: Git): Promise<Environment> {
  const fields = fieldsOf(await git(['config', '--list', '--show-scope', '--null']))
  const overrides: [key: string, value: string][] = []
  for (let at = 0; at < fields.length; at += 2) {
    const [scope, setting = ''] = fields.slice(at, at + 2)
    const [key = '', ...value] = setting.split('\n')
    const filter = FILTER_COMMAND.exec(key)?.[1]
    const isOwn = scope === 'local' || scope === 'worktree'
    if (filter && isOwn && !GIT_LFS.test(value.join('\n'))) overrides.push([key, ''], [`${filter}.required`, 'false'])
  }
  const env: Environment = { GIT_ALLOW_PROTOCOL: '' }
  if (overrides.length > 0) env.GIT_CONFIG_COUNT = String(overrides.length)
  for (const [index, [key, value]] of overrides.entries()) {
    env[`GIT_CONFIG_KEY_${index}`] = key
    env[`GIT_CONFIG_VALUE_${index}`] = value
  }
  return env
}
