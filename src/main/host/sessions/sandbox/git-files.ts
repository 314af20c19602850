// What git needs in order to commit from a sandbox, and what of a repository must not change there.
import { existsSync } from 'node:fs'
import { mkdir, readdir, writeFile } from 'node:fs/promises'
import { basename, join, resolve } from 'node:path'
import type { Workspace } from '#core/project.ts'
import { realPathOf } from '../../../system/files/checkout.ts'
import { isWithin } from '../../../system/files/folder.ts'
import type { FilePlan } from '../../processes/sandbox/plan.ts'
import { ask, fieldsOf, type Git } from '../../projects/git/git.ts'
import { newRepositoryPaths } from './new-repository.ts'

/** Each of these tells git what to run, or where to find its configuration. */
const STEERING = ['config', 'config.worktree', 'commondir', 'gitdir', 'hooks']
/** Of the folder that worktrees share. */
const SHARED_WRITABLE = ['objects', 'refs', 'logs', 'reftable', 'lfs', 'rr-cache']
const SHARED_FILES = ['HEAD', 'config', 'packed-refs', 'shallow']
/** What git wrote under these names would vanish with the sandbox, and leave refs lost or history cut. */
const SHARED_BLOCKED = ['packed-refs.new', 'shallow.lock', 'gc.pid.lock']

export interface GitFiles extends Partial<FilePlan> {
  /** Git replaces these from outside, after which the sandbox sees an old copy. */
  copies?: string[]
}

interface Configuration {
  /** Every file that it was read from. */
  files: string[]
  values: Map<string, string>
}

async function readConfiguration(git: Git, top: string): Promise<Configuration> {
  const fields = fieldsOf(await git(['config', '--list', '--show-origin', '--null'], { hooks: true }))
  const configuration: Configuration = { files: [], values: new Map() }
  for (let at = 0; at < fields.length; at += 2) {
    const [origin = '', setting = ''] = fields.slice(at, at + 2)
    const [key = '', ...lines] = setting.split('\n')
    configuration.values.set(key, lines.join('\n'))
    if (origin.startsWith('file:')) configuration.files.push(resolve(top, origin.slice('file:'.length)))
  }
  return configuration
}

const foldersIn = async (folder: string): Promise<string[]> => {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => [])
  return entries.filter((entry) => entry.isDirectory()).map(({ name }) => join(folder, name))
}

/** The steering files of a git folder, and of the submodules that it keeps. */
async function steeringOf(folder: string): Promise<string[]> {
  const isRepository = existsSync(join(folder, 'HEAD'))
  const below = await foldersIn(isRepository ? join(folder, 'modules') : folder)
  const own = isRepository ? STEERING.map((name) => join(folder, name)) : []
  return [...own, ...(await Promise.all(below.map(steeringOf))).flat()]
}

/** For each submodule that is checked out: its `.git` file, or what steers the `.git` folder that it has itself. */
async function submoduleSteering(git: Git, top: string): Promise<string[]> {
  const list = join(top, '.gitmodules')
  if (!existsSync(list)) return []
  const entries = await git(['config', '--null', `--file=${list}`, '--get-regexp', '\\.path$']).then(fieldsOf, () => [])
  const folders = entries.map((entry) => realPathOf(resolve(top, entry.slice(entry.indexOf('\n') + 1))))
  const steering: string[] = []
  for (const folder of folders.filter((each) => each !== top && isWithin(top, each))) {
    const own = join(folder, '.git')
    if (!existsSync(own)) continue
    steering.push(...(existsSync(join(own, 'HEAD')) ? await steeringOf(own) : [own]))
    steering.push(...(await submoduleSteering(git, folder)))
  }
  return steering
}

/** Only a worktree's own part is writable. Git still has to make locks in the shared folder, so that is a throwaway one. */
async function worktreeFiles(own: string, shared: string, { values }: Configuration): Promise<GitFiles> {
  const inShared = (name: string) => join(shared, name)
  if (values.has('filter.lfs.clean')) await mkdir(inShared('lfs'), { recursive: true })
  const writable = [own, ...SHARED_WRITABLE.map(inShared)]
  if (process.platform !== 'linux') return { writable: [...writable, inShared('packed-refs.lock')] }
  const folders = (await foldersIn(shared)).filter((folder) => !writable.includes(folder))
  return {
    writable,
    throwaway: [shared],
    readable: [...folders.filter((folder) => basename(folder) !== 'signalbox'), ...SHARED_FILES.map(inShared)],
    blockers: SHARED_BLOCKED.map(inShared),
    copies: [inShared('packed-refs')],
  }
}

/** Signalbox runs git in the other worktrees, and keeps its checkpoints here. Only what exists can be read-only. */
async function checkoutFiles(own: string): Promise<GitFiles> {
  const guarded = ['hooks', 'worktrees', 'signalbox'].map((name) => join(own, name))
  await Promise.all(guarded.map((folder) => mkdir(folder, { recursive: true })))
  return { writable: [own], guarded }
}

/** A `.git` file can name any repository, so it counts only where that repository has this place for it. */
function isOwnGitFolder({ folder, kind }: Workspace, own: string): boolean {
  const superproject = /^(.*?)\/\.git\/(?:worktrees\/[^/]+\/)?modules\//.exec(own)?.[1]
  return kind === 'worktree' || isWithin(folder, own) || (superproject !== undefined && isWithin(superproject, folder))
}

/** `git` runs at the top of the workspace. */
export async function findGitFiles(git: Git, workspace: Workspace, home: string): Promise<GitFiles> {
  const top = workspace.folder
  const folders = await ask(git, 'rev-parse', '--git-dir', '--git-common-dir')
  const [own, shared] = folders?.split('\n').map((folder) => realPathOf(resolve(top, folder))) ?? []
  if (!own || !shared) return { guarded: existsSync(join(top, '.git')) ? [join(top, '.git')] : newRepositoryPaths(top) }
  const pointer = own === join(top, '.git') ? [] : [join(top, '.git')]
  if (!isOwnGitFolder(workspace, own)) return { guarded: pointer }

  const configuration = await readConfiguration(git, top)
  const { files, values } = configuration
  if (values.has('extensions.worktreeconfig')) await writeFile(join(own, 'config.worktree'), '', { flag: 'a' })
  const found = own === shared ? await checkoutFiles(own) : await worktreeFiles(own, shared, configuration)
  const hooksPath = values.get('core.hookspath')?.replace(/^~(?=\/)/, () => home)
  const hooks = hooksPath && resolve(top, hooksPath) !== top ? [resolve(top, hooksPath)] : []
  const steering = [
    ...(await steeringOf(own)),
    ...(await submoduleSteering(git, top)),
    ...files,
    ...hooks,
    join(shared, 'hooks'),
  ]
  return { ...found, guarded: [...(found.guarded ?? []), ...pointer, ...steering] }
}
