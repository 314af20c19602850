import { existsSync } from 'node:fs'
import { fail, ok, type Result } from '#core/result.ts'
import type { Environment } from '../../processes/environment.ts'
import { joinFields } from './git.ts'
import { foldersAbove, onDisk } from './names.ts'
import type { Repository } from './repository.ts'
import { readStatus } from './status.ts'
import { gitlinksIn } from './trees.ts'

/** Git cannot make a partial commit of a file that became a folder, and trying either way drops what is staged there. */
function findSwapped(changed: Set<string>, wanted: Set<string>): string | undefined {
  for (const path of changed) {
    const above = foldersAbove(path).find((folder) => changed.has(folder))
    if (above && (wanted.has(above) || wanted.has(path))) return above
  }
  return undefined
}

/** Git would pass over a file that belongs to a submodule or to another repository, and report success. */
async function checkNoneIsNested({ git, folder }: Repository, paths: string[]): Promise<Result<void>> {
  if (paths.length === 0) return ok()
  const gitlinks = await gitlinksIn(git, 'HEAD').catch(() => new Map<string, string>())
  for (const path of paths) {
    const nested = foldersAbove(path).find(
      (above) => gitlinks.has(above) || existsSync(onDisk(folder, `${above}/.git`)),
    )
    if (nested) return fail(`${path} belongs to the repository in ${nested}. Untick it here, and commit it there.`)
  }
  return ok()
}

/**
 * Commits these files as they are now, as the user and with their hooks. Whatever else is staged stays staged.
 * Gives the files that had changes too, and were not chosen.
 */
export async function commitOnly(
  repository: Repository,
  paths: string[],
  message: string,
  hooksEnv?: Environment,
): Promise<Result<string[]>> {
  const { git, prefix } = repository
  if (message.trim() === '') return fail('Write a commit message first.')
  const wanted = new Set(paths)
  const all = await readStatus({ git, prefix })
  const entries = all.filter(({ path }) => wanted.has(path))
  const changed = new Set(all.map(({ path }) => path))
  const own = await checkNoneIsNested(
    repository,
    paths.filter((path) => !changed.has(path) && !path.startsWith('../')),
  )
  if (!own.ok) return own
  if (entries.length === 0) return fail('Those files have nothing left to commit.')
  const conflicted = entries.find(({ code }) => /U|AA|DD/.test(code))
  if (conflicted) return fail(`${conflicted.path} is in conflict. Resolve it and stage it, then try again.`)
  const swapped = findSwapped(changed, wanted)
  if (swapped) return fail(`${swapped} has changed between a file and a folder. Commit that in a terminal first.`)
  const untracked = entries.filter(({ code }) => code === '??').map(({ path }) => path)

  // Marked one by one: hooks would inherit --literal-pathspecs, and their own patterns would stop matching.
  const only = (names: string[]) => joinFields(names.map((name) => `:(literal)${name}`))
  const fromInput = ['--pathspec-from-file=-', '--pathspec-file-nul']
  if (untracked.length > 0) await git(['add', '--intent-to-add', ...fromInput], { input: only(untracked) })
  try {
    const input = only(entries.map(({ path }) => path))
    await git(['commit', '--only', '--quiet', `--message=${message}`, ...fromInput], {
      input,
      hooks: true,
      env: hooksEnv,
    })
    return ok([...changed].filter((path) => !wanted.has(path)))
  } catch (error) {
    if (untracked.length > 0)
      await git(['update-index', '--force-remove', '-z', '--stdin'], { input: joinFields(untracked) })
    throw error
  }
}
