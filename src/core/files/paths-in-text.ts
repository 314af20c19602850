/** A file as a text names it. Nothing says that it exists. */
export interface FileReference {
  path: string
  line?: number
}

/** A reference, and the part of its text that it takes. */
export interface PathInText extends FileReference {
  start: number
  end: number
}

/** No system takes a longer path. */
const MAX_PATH_CHARS = 4096

/** Prose that has no spaces, such as Japanese, runs straight into a path, so its scripts end one. */
const NAME_CHARS = String.raw`[[\p{L}\p{N}\p{M}_.@~+$%\/\\\-]--[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Hangul}]]`
/** A web address is matched too, so that no part of it passes for a path. */
const CANDIDATES = new RegExp(String.raw`(?<web>:\/\/\S*)|(?:\b[A-Za-z]:(?=\\|\/(?!\/)))?${NAME_CHARS}+`, 'gv')

/** `:12`, `:12:3` and `:12-14`; a forge's `#L12`; a compiler's `(12,3)`; Python's `", line 12`. */
const LINE_FORMS = String.raw`:(\d{1,9})(?:[:–-]\d+)?|#L(\d{1,9})(?:C\d+)?(?:-L?\d+(?:C\d+)?)?|\((\d{1,9})(?:, ?\d+)?\)|", line (\d{1,9})`
const LINE_NEXT = new RegExp(LINE_FORMS, 'y')
const LINE_AT_END = new RegExp(`(?:${LINE_FORMS})$`)

const EXTENSION = /[^./\\]\.\p{L}[\p{L}\p{N}]*$/u
const IN_FOLDER = /[/\\][^/\\]/

const lineOf = (match: RegExpExecArray | null): number | undefined => Number(match?.slice(1).find(Boolean)) || undefined

/** The paths in prose or in a program's output: each has a folder, or else an extension and a line. */
export function findPaths(text: string): PathInText[] {
  const found: PathInText[] = []
  for (const { 0: candidate, index: start, groups } of text.matchAll(CANDIDATES)) {
    const isInLastOne = start < (found.at(-1)?.end ?? 0)
    if (groups?.web || isInLastOne || candidate.length > MAX_PATH_CHARS) continue
    // The dots of a sentence's end are not the file's.
    const path = candidate.replace(/\.+$/, '')
    LINE_NEXT.lastIndex = start + path.length
    const suffix = LINE_NEXT.exec(text)
    const line = lineOf(suffix)
    const isPath = IN_FOLDER.test(path) || (line !== undefined && EXTENSION.test(path))
    if (isPath) found.push({ path, line, start, end: start + path.length + (suffix?.[0].length ?? 0) })
  }
  return found
}

/** A text that is one path as a whole, as in a code span. It may hold spaces, and need have no folder. */
export function readReference(text: string): FileReference | undefined {
  if (text.length > MAX_PATH_CHARS || /\p{Cc}|:\/\//u.test(text)) return undefined
  const suffix = LINE_AT_END.exec(text)
  const path = text.slice(0, suffix?.index)
  const looksLikeFile = /[./\\]/.test(path) || suffix !== null
  return path !== '' && looksLikeFile ? { path, line: lineOf(suffix) } : undefined
}

function decoded(address: string): string {
  try {
    return decodeURIComponent(address)
  } catch {
    // Its percent signs are part of the name.
    return address
  }
}

/** The file that a Markdown link leads to, if its address is a path or a `file:` address. */
export function readLinkTarget(address: string): FileReference | undefined {
  const withoutScheme = address.replace(/^file:\/\/(?:localhost)?(?:\/(?=[A-Za-z]:))?/i, '')
  const withoutHeading = decoded(withoutScheme.replace(/#(?!L\d).*$/s, ''))
  return readReference(withoutHeading) ?? (/^[\w-]+$/.test(withoutHeading) ? { path: withoutHeading } : undefined)
}
