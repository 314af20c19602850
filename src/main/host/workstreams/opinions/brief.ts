import { structuredPatch } from 'diff'
import type { ChangedFile, FileTexts, Scope } from '#core/changes/changes.ts'
import type { Reviewed } from '#core/changes/opinion.ts'
import { MAX_TEXTS_AT_ONCE } from '#core/contract/limits.ts'
import { fail, ok, type Result } from '#core/result.ts'
import { fenced } from '#core/text.ts'
import type { TrackedSession } from '../../projects/changes/scopes.ts'
import type { Tracker } from '../../projects/changes/tracker.ts'

/** Some 25,000 tokens, which leaves any model room to read around the change. The other files are only named. */
const DIFF_CHARS = 100_000
/** The files beyond these are only counted. */
const MAX_FILES = 300
/** Comparing holds up the host, and a file that takes longer has been rewritten. */
const COMPARE_MS = 100

const TASK = `Review the changes below, which another agent made in this folder. Read what you need of the code, and change nothing.
Report what is wrong or missing: bugs, cases that are not handled, tests that prove nothing. Leave out praise and matters of taste.
Give each finding the path as it is written here, and the number that its line has in the new file, or null for a whole file.
With nothing to report, give no findings.`

export interface Brief extends Reviewed {
  prompt: string
}

/** The hunks of a change, each line with its number in the new file, which a model cannot be trusted to count. */
function numberedDiff({ oldText, newText }: FileTexts): string | undefined {
  const patch = structuredPatch('', '', oldText, newText, '', '', { timeout: COMPARE_MS })
  const hunks = patch?.hunks.map(({ newStart, lines }) => {
    let next = newStart
    return lines.map((line) => `${/^[ +]/.test(line) ? next++ : ''}\t${line}`).join('\n')
  })
  return hunks?.join('\n…\n')
}

function headingOf({ path, before, after, renamedFrom }: ChangedFile): string {
  if (renamedFrom !== undefined) return `${path} (renamed from ${renamedFrom})`
  if (after === null) return `${path} (deleted)`
  return before === null ? `${path} (new)` : path
}

/** What a reviewer is told: the task, and the changes of one scope. */
export async function writeBrief(
  tracker: Pick<Tracker, 'list' | 'texts'>,
  session: TrackedSession,
  scope: Scope,
  title: string,
): Promise<Result<Brief>> {
  const listed = await tracker.list(session, scope)
  if (listed.hasFailed) return fail(listed.remark ?? 'Git could not say what has changed.')
  if (listed.total === 0) return fail('Nothing has changed, so there is nothing to review.')

  const named = listed.files.slice(0, MAX_FILES)
  const files = new Map<string, string | undefined>(listed.files.map(({ path }) => [path, undefined]))
  const sections: string[] = []
  let room = DIFF_CHARS
  for (let first = 0; first < named.length; first += MAX_TEXTS_AT_ONCE) {
    const some = named.slice(first, first + MAX_TEXTS_AT_ONCE)
    const paths = some.map(({ path }) => path)
    const read = await tracker.texts(session, scope, paths)
    if (!read.ok) return read
    for (const [index, file] of some.entries()) {
      const texts = read.value[index]
      if (texts?.ok) files.set(file.path, texts.value.newText)
      const diff = texts?.ok && file.lines ? numberedDiff(texts.value) : undefined
      const fits = diff !== undefined && diff.length <= room
      if (fits) room -= diff.length
      sections.push(`## ${headingOf(file)}\n${fits ? fenced(diff) : 'Not shown here. Read it if it matters.'}`)
    }
  }
  if (listed.total > named.length) sections.push(`${listed.total - named.length} more files have changed.`)
  const prompt = [TASK, `The task was: ${title}`, ...sections].join('\n\n')
  return ok({ folder: session.folder, files, prompt })
}
