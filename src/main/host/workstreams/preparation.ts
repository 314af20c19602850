import { existsSync } from 'node:fs'
import { dirname } from 'node:path'
import type { SpecProblem } from '#core/workstreams/spec.ts'
import { placeInside } from '../../system/files/folder.ts'
import { CONFIG_KEYS } from '../projects/commands.ts'
import { ask, fieldsOf, type Git, joinFields } from '../projects/git/git.ts'
import { excluding, type GitRunner, PATHS_FROM_INPUT } from '../projects/git/git-runner.ts'
import { onDisk } from '../projects/git/names.ts'
import { GITLINK } from '../projects/git/trees.ts'
import { copyFiles } from './copy-files.ts'

const asGlob = (pattern: string) => `:(glob)${pattern.replaceAll('\\', '/').replace(/^\/+/, '')}`

const listIgnored = async (git: Git, globs: string[]): Promise<string[]> =>
  fieldsOf(await git(['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--', ...globs]))

async function whyNothingIsCopied(git: Git, pattern: string): Promise<string> {
  const matches = async (...flags: string[]) => Boolean(await ask(git, 'ls-files', ...flags, '--', asGlob(pattern)))
  if (await matches('--others')) return 'only files that git does not ignore. Add them to .gitignore, or commit them'
  if (await matches('--cached')) return 'only tracked files, which a worktree has as they were committed'
  return 'no file. A pattern starts at the top of the repository, and does not reach into a submodule'
}

/** Sorts the patterns into those that name an ignored file, and a warning for each of the others. */
export async function checkPatterns(git: Git, patterns: string[]) {
  const matching: string[] = []
  const warnings: SpecProblem[] = []
  for (const pattern of patterns) {
    if ((await listIgnored(git, [asGlob(pattern)]).catch(() => [])).length > 0) matching.push(pattern)
    else {
      const message = `Nothing is copied for “${pattern}”, which matches ${await whyNothingIsCopied(git, pattern)}.`
      warnings.push({ file: CONFIG_KEYS.copy, message })
    }
  }
  return { matching, warnings }
}

/**
 * Copies the ignored files that the patterns name, and gives their paths. Git does the matching, so no pattern leads
 * out of the repository. A file that the worktree tracks stays as it is.
 */
export async function copyIgnored(
  gitRunner: GitRunner,
  from: string,
  to: string,
  patterns: string[],
): Promise<string[]> {
  if (patterns.length === 0) return []
  const globs = patterns.map(asGlob)
  const paths = await listIgnored(gitRunner.at(from), globs)
  const tracked = new Set(fieldsOf(await gitRunner.at(to)(['ls-files', '-z', '--', ...globs])))
  // A link among the worktree's files, which may have come from another host, must not lead a copy elsewhere.
  const inside = new Set<string>()
  for (const folder of new Set(paths.map(dirname)))
    if ((await placeInside(to, `./${folder}`)) === (folder === '.' ? '' : folder)) inside.add(folder)
  const copied = paths.filter((path) => !tracked.has(path) && inside.has(dirname(path)))
  await copyFiles(from, to, copied)
  return copied
}

/** The gitlinks of the index that still have a repository in their place. */
async function stagedGitlinks(git: Git, top: string): Promise<string[]> {
  const entries = fieldsOf(await git(['ls-files', '-z', '--stage'])).filter((entry) => entry.startsWith(GITLINK))
  const paths = new Set(entries.map((entry) => entry.slice(entry.indexOf('\t') + 1)))
  return [...paths].filter((path) => existsSync(onDisk(top, `${path}/.git`)))
}

/** Stages everything but the `skipped` paths and what was copied, which may hold secrets, whatever `.gitignore` has become. */
export async function stageAll(git: Git, top: string, copied: string[], skipped: string[]): Promise<void> {
  // Git would refuse a file outside the folders of a sparse checkout. Before 2.34 it has no such flag, nor needs one.
  const isSparse = (await ask(git, 'config', '--type=bool', 'core.sparseCheckout')) === 'true'
  const sparse = isSparse && (await ask(git, 'add', '--sparse', '--dry-run')) !== undefined ? ['--sparse'] : []
  // `git add` would run git in each submodule, under a configuration that the agent may have written.
  const gitlinks = await stagedGitlinks(git, top)
  await git(['add', '--all', ...sparse, ...PATHS_FROM_INPUT], { input: excluding([...skipped, ...gitlinks]) })
  const moved = gitlinks.filter((path) => !skipped.includes(path))
  if (moved.length > 0) await git(['update-index', '--remove', '-z', '--stdin'], { input: joinFields(moved) })
  await unstageCopied(git, copied)
}

/** Takes those of the copied files that no commit has out of the index. */
export async function unstageCopied(git: Git, copied: string[]): Promise<void> {
  if (copied.length === 0) return
  const added = new Set(
    fieldsOf(await git(['diff-index', '--cached', '-z', '--name-only', '--diff-filter=A', 'HEAD', '--'])),
  )
  const input = joinFields(copied.filter((path) => added.has(path)))
  await git(['update-index', '--force-remove', '-z', '--stdin'], { input })
}
