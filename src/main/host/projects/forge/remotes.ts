import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { isSameRepository, type RepositoryName } from '#core/forge/addresses.ts'
import { childEnvironment, type Environment } from '../../processes/environment.ts'
import { ask, type Git } from '../git/git.ts'
import { parseRemote } from './remote-addresses.ts'

const SSH_DEADLINE_MS = 5000

export interface Remote {
  name: string
  /** Missing for one on this machine. */
  repository?: RepositoryName
  /** The user chose it with `gh repo set-default`. */
  isDefault: boolean
  /** For one that is reached by ssh, its address up to the repository's path. */
  sshPrefix?: string
}

/** `~/.ssh/config` can give a host another name, as people with two accounts do. Asking ssh connects to nothing. */
async function realHostOf(alias: string, login: Environment): Promise<string> {
  const options = { env: childEnvironment(login), timeout: SSH_DEADLINE_MS }
  const { stdout } = await promisify(execFile)('ssh', ['-G', alias], options).catch(() => ({ stdout: '' }))
  // GitHub and GitLab also serve ssh on port 443, under a name of its own.
  return /^hostname (?:(?:alt)?ssh\.)?([a-z][\w.-]*)$/im.exec(stdout)?.[1]?.toLowerCase() ?? alias
}

/** `name` can also be an address, which git takes wherever it takes a remote. */
export async function readRemote(git: Git, name: string, login: Environment): Promise<Remote> {
  const [rewritten, written = name, resolved] = await Promise.all([
    ask(git, 'ls-remote', '--get-url', '--', name),
    ask(git, 'config', `remote.${name}.url`),
    ask(git, 'config', `remote.${name}.gh-resolved`),
  ])
  // `insteadOf` makes either a short form into an address, or an address into a mirror.
  const found = (written.includes('.') ? parseRemote(written) : undefined) ?? parseRemote(rewritten ?? written)
  const isDefault = resolved === 'base'
  if (!found) return { name, isDefault }
  const host = found.isSsh ? await realHostOf(found.host, login) : found.host
  const pathAt = written.lastIndexOf(found.path)
  const sshPrefix = found.isSsh && pathAt > 0 ? written.slice(0, pathAt) : undefined
  return { name, isDefault, sshPrefix, repository: { host, path: found.path } }
}

/** The remote that is this repository. Failing that its address, by ssh if that is how the user reaches its host. */
export function remoteFor(wanted: RepositoryName, remotes: Remote[]): string {
  const onHost = remotes.filter(({ repository }) => repository?.host === wanted.host)
  const own = onHost.find(({ repository }) => isSameRepository(repository?.path ?? '', wanted.path))
  const prefix = onHost.find(({ sshPrefix }) => sshPrefix)?.sshPrefix ?? `https://${wanted.host}/`
  return own?.name ?? `${prefix}${wanted.path}.git`
}

export const listRemotes = async (git: Git): Promise<string[]> =>
  ((await ask(git, 'remote')) ?? '').split('\n').filter(Boolean)

/** A remote of `.` is the repository itself. */
async function remoteSetting(git: Git, key: string): Promise<string | undefined> {
  const value = await ask(git, 'config', key)
  return value === '.' ? undefined : value
}

/** The remote that git itself would push a branch to, if it has been told one. */
export async function configuredRemote(git: Git, branch: string): Promise<string | undefined> {
  const keys = [`branch.${branch}.pushRemote`, 'remote.pushDefault', `branch.${branch}.remote`]
  return (await Promise.all(keys.map((key) => remoteSetting(git, key)))).find(Boolean)
}

/** All remotes, the likeliest home of a new branch first: the one that its base follows, then `origin`. */
export async function likelyRemotes(git: Git, base: string | undefined): Promise<string[]> {
  const all = await listRemotes(git)
  const followed = base === undefined ? undefined : await remoteSetting(git, `branch.${base}.remote`)
  return [...new Set([followed, 'origin', ...all])].flatMap((name) => (name && all.includes(name) ? [name] : []))
}

/**
 * A branch's name on a remote. It is its own, unless Signalbox checked the branch out from a pull request. Git's `merge`
 * setting is no guide: a branch that was started from `origin/main` follows that, and must not be pushed onto it.
 */
export const remoteBranchOf = async (git: Git, branch: string): Promise<string> =>
  (await ask(git, 'config', `branch.${branch}.signalboxRemoteBranch`)) ?? branch
