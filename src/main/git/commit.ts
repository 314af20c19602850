import { fail, ok, type Result } from '#core/result.ts'
import { joinFields } from './git.ts'
import { foldersAbove } from './names.ts'
import type { Repository } from './repository.ts'
import { readStatus } from './status.ts'

/** Git cannot make a partial commit of a file that became a folder, and trying either way drops what is staged there. */
function findSwapped(changed: Set<string>, wanted: Set<string>): string | undefined {
  for (const path of changed) {
    const above = foldersAbove(path).find((folder) => changed.has(folder))
    if (above && (wanted.has(above) || wanted.has(path))) return above
  }
  return undefined
}

/** Commits these files as they are now, as the user and with their hooks. Whatever else is staged stays staged. */
export async function commitOnly({ git, prefix }: Repository, paths: string[], message: string): Promise<Result<void>> {
  if (message.trim() === '') return fail('Write a commit message first.')
  const wanted = new Set(paths)
  const all = await readStatus({ git, prefix })
  const entries = all.filter(({ path }) => wanted.has(path))
  if (entries.length === 0) return fail('Those files have nothing left to commit.')
  const conflicted = entries.find(({ code }) => /U|AA|DD/.test(code))
  if (conflicted) return fail(`${conflicted.path} is in conflict. Resolve it and stage it, then try again.`)
  const swapped = findSwapped(new Set(all.map(({ path }) => path)), wanted)
  if (swapped) return fail(`${swapped} has changed between a file and a folder. Commit that in a terminal first.`)
  const untracked = entries.filter(({ code }) => code === '??').map(({ path }) => path)

  // Marked one by one: hooks would inherit --literal-pathspecs, and their own patterns would stop matching.
  const only = (names: string[]) => joinFields(names.map((name) => `:(literal)${name}`))
  const fromInput = ['--pathspec-from-file=-', '--pathspec-file-nul']
  if (untracked.length > 0) await git(['add', '--intent-to-add', ...fromInput], { input: only(untracked) })
  try {
    const input = only(entries.map(({ path }) => path))
    await git(['commit', '--only', '--quiet', `--message=${message}`, ...fromInput], { input, hooks: true })
    return ok()
  } catch (error) {
    if (untracked.length > 0)
      await git(['update-index', '--force-remove', '-z', '--stdin'], { input: joinFields(untracked) })
    throw error
  }
}
