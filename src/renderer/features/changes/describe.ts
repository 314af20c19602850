import type { ChangedFile, FileMode } from '#core/changes/changes.ts'
import { formatSize } from '../../ui/format.ts'

const KINDS: Record<FileMode, string> = {
  file: 'a plain file',
  executable: 'an executable file',
  link: 'a link',
  submodule: 'a submodule',
}

/** As git abbreviates a commit. */
const COMMIT_CHARS = 7

function modeSummary({ before, after }: NonNullable<ChangedFile['modes']>): string {
  if (after !== 'file') return `now ${after === 'executable' ? after : KINDS[after]}`
  return before === 'executable' ? 'no longer executable' : 'now a file'
}

/** A new file that no snapshot holds, for its size. */
export const isTooLarge = ({ before, after }: ChangedFile): boolean => before === null && after === null

/** A few words for a file's header, where counts of lines would not say what changed. */
export function summaryOf(file: ChangedFile): string | undefined {
  const { before, after, lines, modes, lfs, submodule, renamedFrom } = file
  if (modes) return modeSummary(modes)
  if (submodule) return 'submodule'
  if (renamedFrom !== undefined) return 'renamed'
  if (lfs) return `LFS, ${formatSize(lfs.after ?? lfs.before ?? 0)}`
  if (before === null) return 'new'
  if (after === null) return 'deleted'
  return lines ? undefined : 'binary'
}

function describeLfs({ before, after }: NonNullable<ChangedFile['lfs']>, file: ChangedFile): string {
  const size = formatSize(after ?? before ?? 0)
  if (before === undefined)
    return file.before === null ? `It is in Git LFS: ${size}.` : `It moved into Git LFS: ${size}.`
  if (after === undefined) return file.after === null ? `It was in Git LFS: ${size}.` : 'It moved out of Git LFS.'
  return file.before === file.after
    ? `It is in Git LFS: ${size}.`
    : `It is in Git LFS: ${formatSize(before)} before, ${size} now.`
}

function describeSubmodule({ before, after }: ChangedFile): string {
  const [from, to] = [before, after].map((commit) => commit?.slice(0, COMMIT_CHARS))
  if (from && to) return `The submodule moved from commit ${from} to ${to}.`
  return to ? `The submodule was added, at commit ${to}.` : 'The submodule was removed.'
}

/** Sentences for whatever happened to a file that its diff does not show. */
export function describeChange(file: ChangedFile): string[] {
  const { path, renamedFrom, modes, lfs, submodule } = file
  const sentences: string[] = []
  if (renamedFrom !== undefined) sentences.push(`${renamedFrom} was renamed to ${path}.`)
  if (modes) sentences.push(`${path} was ${KINDS[modes.before]}, and is now ${KINDS[modes.after]}.`)
  else if (submodule) sentences.push(describeSubmodule(file))
  if (lfs) sentences.push(describeLfs(lfs, file))
  if (isTooLarge(file)) sentences.push(`${path} is new, and too large to show.`)
  return sentences
}
