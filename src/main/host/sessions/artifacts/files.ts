import { readFile, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { fail, messageOf, ok, type Result } from '#core/result.ts'
import { isMissing, placeInside } from '../../../system/files/folder.ts'
import { decodeLeniently, encodeLike, writeAtomically } from '../../../system/files/text-file.ts'

/** A larger file is neither shown nor compared. */
const MAX_READ_BYTES = 4 * 1024 * 1024
/** As git judges it: a zero byte this near the start makes a file binary. */
const SNIFFED_BYTES = 8000
/** Before the umask, like any new file of a project. */
const NEW_FILE_MODE = 0o666

/** Also what Windows reads as that name: its short form, with dots or spaces after it, or with a stream. */
const GIT_FOLDER = /^(\.git|git~1)[. ]*(:.*)?$/i
/** macOS leaves these out when it compares names. */
const IGNORABLE = /\p{Default_Ignorable_Code_Point}/gu

const entersGit = (path: string) => path.split('/').some((part) => GIT_FOLDER.test(part.replace(IGNORABLE, '')))

/** The real path, from the folder, of a file that a model has named, if an artifact may touch it. */
export async function resolveArtifactPath(folder: string, named: string): Promise<Result<string>> {
  const path = named.trim().replaceAll('\\', '/')
  if (/\p{Cc}/u.test(path)) return fail('The path holds a control character.')
  const foreign = process.platform !== 'win32' && /^[a-z]:\//i.test(path)
  const [realPath, git] = await Promise.all([placeInside(folder, path), placeInside(folder, '.git')])
  if (realPath === undefined || foreign) {
    return fail(`${path} leads outside the session’s folder. Use a path relative to that folder.`)
  }
  if (entersGit(path) || entersGit(realPath) || (git && `${realPath}/`.startsWith(`${git}/`))) {
    return fail(`${path} leads into .git, which only git may change.`)
  }
  const stats = await stat(join(folder, realPath)).catch(() => undefined)
  if (path.endsWith('/') || stats?.isDirectory()) return fail(`${path} is a folder. Name a file in it.`)
  return stats && !stats.isFile() ? fail(`${path} is not an ordinary file.`) : ok(realPath)
}

/** The text at a path that `resolveArtifactPath` gave, or `null` if there is no file. */
export async function readArtifactFile(folder: string, realPath: string): Promise<Result<string | null>> {
  const file = join(folder, realPath)
  try {
    if ((await stat(file)).size > MAX_READ_BYTES)
      return fail(`${realPath} is too large to show. Open it in your editor.`)
    const bytes = await readFile(file)
    const text = decodeLeniently(bytes)
    return text.slice(0, SNIFFED_BYTES).includes('\0') ? fail(`${realPath} is not a text file.`) : ok(text)
  } catch (error) {
    return isMissing(error) ? ok(null) : fail(`${realPath} cannot be read: ${messageOf(error)}`)
  }
}

/** Writes a file whole or not at all. Gives what it held: `null` if it is new, `undefined` if that is not text. */
export async function writeArtifactFile(
  folder: string,
  realPath: string,
  text: string,
): Promise<Result<string | null | undefined>> {
  // An approval can take hours, and a link may have been made meanwhile.
  const now = await resolveArtifactPath(folder, realPath)
  if (!now.ok) return now
  if (now.value !== realPath) return fail(`${realPath} has become a link to ${now.value}, so it was not written.`)
  const replaced = await readArtifactFile(folder, realPath)
  try {
    const file = join(folder, realPath)
    // The model was shown the text without its byte order mark, and what reads the file may need that.
    const content = replaced.ok && replaced.value !== null ? encodeLike(await readFile(file), text) : text
    await writeAtomically(file, content, NEW_FILE_MODE)
    return ok(replaced.ok ? replaced.value : undefined)
  } catch (error) {
    return fail(`${realPath} could not be written: ${messageOf(error)}`)
  }
}
