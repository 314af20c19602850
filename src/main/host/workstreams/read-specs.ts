import { readdir, readFile, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { fail, messageOf, ok, type Result } from '#core/result.ts'
import { linkSpecs } from '#core/workstreams/link-specs.ts'
import { SPEC_EXTENSION, type Spec, type SpecProblem, type SpecSet } from '#core/workstreams/spec.ts'
import { decodeText } from '../../system/files/text-file.ts'

/** Each gets a worktree and a card on the board. */
const MAX_SPECS = 200
/** A spec is one prompt, and this is more than most models can read. */
const MAX_SPEC_KB = 512

/** A README describes the folder, and the others are what editors leave behind. */
const NOT_A_SPEC = /^(\.|~\$|readme\.\w+$)/i

async function readSpec(folder: string, file: string) {
  // The YAML library is not loaded with the app.
  const { parseSpec } = await import('#core/workstreams/parse-spec.ts')
  try {
    const stats = await stat(join(folder, file))
    if (!stats.isFile()) return undefined
    if (stats.size > MAX_SPEC_KB * 1024) return fail(`It is larger than ${MAX_SPEC_KB} kB. Split it.`)
    const text = decodeText(await readFile(join(folder, file)))
    return text.ok ? parseSpec(file, text.value) : fail(`It cannot be read: ${text.error}.`)
  } catch (error) {
    return fail(`It cannot be read: ${messageOf(error)}.`)
  }
}

/** The specs that lie directly in a folder. It fails only if there is nothing to look at. */
export async function readSpecs(folder: string): Promise<Result<SpecSet>> {
  const names = await readdir(folder).then(
    (found) => ok(found),
    (error) => fail(`${folder} cannot be read: ${messageOf(error)}.`),
  )
  if (!names.ok) return names
  const files = names.value
    .filter((name) => SPEC_EXTENSION.test(name) && !NOT_A_SPEC.test(name))
    .sort(new Intl.Collator('en', { numeric: true }).compare)
  if (files.length > MAX_SPECS) return fail(`${folder} holds more than ${MAX_SPECS} specs. Split it into folders.`)

  const parsed: Spec[] = []
  const problems: SpecProblem[] = []
  const warnings: SpecProblem[] = []
  for (const file of files) {
    const read = await readSpec(folder, file)
    if (read?.ok) {
      parsed.push(read.value.spec)
      warnings.push(...read.value.warnings.map((message) => ({ file, message })))
    } else if (read) problems.push({ file, message: read.error })
  }
  if (parsed.length + problems.length === 0)
    return fail(`${folder} holds no specs. Write a Markdown file there for each piece of work.`)
  const linked = linkSpecs(
    parsed,
    problems.map(({ file }) => file),
  )
  return ok({ specs: linked.specs, problems: [...problems, ...linked.problems], warnings })
}
