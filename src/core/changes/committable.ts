import { ok, type Result } from '../result.ts'
import type { ChangedFile, Changes } from './changes.ts'

/** The paths that a commit of these files takes. A renamed file has two. */
export function namesOf(files: Pick<ChangedFile, 'path' | 'renamedFrom'>[]): string[] {
  return files.flatMap(({ path, renamedFrom }) => (renamedFrom === undefined ? [path] : [renamedFrom, path]))
}

/** Whether a session may have something to commit. A listing of merged work shows no uncommitted file by itself. */
export function hasUncommitted({ files, otherUncommitted, unticked }: Changes): boolean {
  return otherUncommitted !== undefined || unticked !== undefined || files.some((file) => file.uncommitted)
}

/**
 * The listing that a commit is chosen from. A read-only one has its paths from another folder, or shows commits alone,
 * so the uncommitted files of the session's folder take its place. Those that were unticked stay out of it.
 */
export async function committable(
  shown: Changes,
  listUncommitted: () => Promise<Result<Changes>>,
): Promise<Result<Changes>> {
  if (!shown.readOnlyIn) return ok(shown)
  const listed = await listUncommitted()
  if (!listed.ok) return listed
  const { unticked = [], otherUncommitted = [] } = listed.value
  const { files = [], leftOut = [] } = Object.groupBy(listed.value.files, ({ path }) =>
    unticked.includes(path) ? 'leftOut' : 'files',
  )
  return ok({ ...listed.value, files, otherUncommitted: [...otherUncommitted, ...namesOf(leftOut)] })
}
