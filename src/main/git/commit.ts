import { fail, ok, type Result } from '#core/result.ts'
import { fieldsOf, joinFields } from './git.ts'
import { type Repository, STATUS } from './repository.ts'

/** Commits these files as they are now, as the user and with their hooks. Whatever else is staged stays staged. */
export async function commitOnly({ git, prefix }: Repository, paths: string[], message: string): Promise<Result<void>> {
  if (message.trim() === '') return fail('Write a commit message first.')
  const wanted = new Set(paths)
  const entries = fieldsOf(await git([...STATUS, '--', '.']))
    .map((entry) => ({ code: entry.slice(0, 2), path: entry.slice('XY '.length + prefix.length) }))
    .filter(({ path }) => wanted.has(path))
  if (entries.length === 0) return fail('Those files have nothing left to commit.')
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
