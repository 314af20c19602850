import type { Preparation } from '#core/workstreams/view.ts'
import { fieldsOf, type Git, joinFields } from '../git/git.ts'
import { copyFiles } from './copy-files.ts'
import { ask, type Gits } from './gits.ts'

// Kept in the repository's own git configuration, which no commit can bring in.
const SETUP = 'signalbox.setup'
const COPY = 'signalbox.copy'

export async function readPreparation(git: Git): Promise<Preparation> {
  const [setup = '', copy = ''] = await Promise.all([
    ask(git, 'config', '--get', SETUP),
    ask(git, 'config', '--get-all', COPY),
  ])
  return { setup: setup.trim(), copy: copy.split('\n').flatMap((line) => line.trim() || []) }
}

export async function writePreparation(git: Git, { setup, copy }: Preparation): Promise<void> {
  for (const key of [SETUP, COPY]) {
    if ((await ask(git, 'config', '--local', '--get-all', key)) !== undefined)
      await git(['config', '--local', '--unset-all', key])
  }
  const entries = [[SETUP, setup], ...copy.map((pattern) => [COPY, pattern])] as const
  for (const [key, value] of entries) if (value?.trim()) await git(['config', '--local', '--add', key, value.trim()])
}

/**
 * Copies the ignored files that the patterns name, and gives their paths. Git does the matching, so no pattern leads
 * out of the repository. A file that the worktree tracks stays as it is.
 */
export async function copyIgnored(gits: Gits, from: string, to: string, patterns: string[]): Promise<string[]> {
  if (patterns.length === 0) return []
  const globs = patterns.map((pattern) => `:(glob)${pattern.replaceAll('\\', '/').replace(/^\/+/, '')}`)
  const listing = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--', ...globs]
  const paths = fieldsOf(await gits.at(from)(listing))
  const tracked = new Set(fieldsOf(await gits.at(to)(['ls-files', '-z', '--', ...globs])))
  const copied = paths.filter((path) => !tracked.has(path))
  await copyFiles(from, to, copied)
  return copied
}

/** Stages everything but what was copied, which may hold secrets, whatever `.gitignore` has become. */
export async function stageAll(git: Git, copied: string[]): Promise<void> {
  await git(['add', '--all'])
  if (copied.length === 0) return
  const added = new Set(
    fieldsOf(await git(['diff-index', '--cached', '-z', '--name-only', '--diff-filter=A', 'HEAD', '--'])),
  )
  const input = joinFields(copied.filter((path) => added.has(path)))
  await git(['update-index', '--force-remove', '-z', '--stdin'], { input })
}
