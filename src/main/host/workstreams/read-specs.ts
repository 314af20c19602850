import { readdir, readFile, stat } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { fail, messageOf, ok, type Result } from '#core/result.ts'
import {
  type FeatureDocument,
  featureOrder,
  isBegunFeature,
  isFinished,
  isSurelyFeature,
  joinFeature,
} from '#core/workstreams/feature.ts'
import { linkSpecs } from '#core/workstreams/link-specs.ts'
import { SPEC_EXTENSION, type Spec, type SpecProblem, type SpecSet } from '#core/workstreams/spec.ts'
import { decodeText } from '../../system/files/text-file.ts'

/** Each gets a worktree and a card on the board. */
const MAX_SPECS = 200
/** A spec is one prompt, and this is more than most models can read. */
const MAX_SPEC_KB = 512

/** A README describes the folder, and the others are what editors leave behind. */
const NOT_A_SPEC = /^(\.|~\$|readme\.\w+$)/i
/** Where spec-kit keeps a feature's interfaces. */
const CONTRACTS = 'contracts'
const CONTRACT_FILE = /^[^.].*\.(md|ya?ml|json|graphql|proto)$/i

const FINISHED = 'All its tasks are ticked, so it is passed over.'
const BEGUN = 'It has neither a design nor tasks yet, so it is passed over.'
const AMONG_OTHERS =
  'It is named like a feature’s document, but lies among other specs, so each file is built by itself. ' +
  'If it belongs to a feature, give that a folder.'

/** The files of one spec, from the specs folder. The first leads. */
interface Source {
  files: string[]
  /** Set for a feature: the name of its folder. */
  feature?: string
}

const inOrder = new Intl.Collator('en', { numeric: true }).compare
const markdownIn = (names: string[]) => names.filter((name) => SPEC_EXTENSION.test(name) && !NOT_A_SPEC.test(name))
const namesIn = async (folder: string) => (await readdir(folder).catch(() => [])).sort(inOrder)

/** `inside` is empty, or a folder's name with a slash. */
async function featureIn(folder: string, inside: string, names: string[]): Promise<Source | undefined> {
  const documents = featureOrder(markdownIn(names))
  if (!documents) return undefined
  const contracts = (await namesIn(join(folder, inside, CONTRACTS))).filter((name) => CONTRACT_FILE.test(name))
  const files = [...documents, ...contracts.map((name) => `${CONTRACTS}/${name}`)].map((file) => inside + file)
  return { files, feature: basename(join(folder, inside)).normalize() }
}

async function findSources(folder: string, names: string[], warnings: SpecProblem[]): Promise<Source[]> {
  const sources: Source[] = []
  for (const name of names.filter((each) => !NOT_A_SPEC.test(each))) {
    const inner = await namesIn(join(folder, name))
    const feature = await featureIn(folder, `${name}/`, inner)
    if (feature) sources.push(feature)
    else if (isBegunFeature(markdownIn(inner))) warnings.push({ file: name, message: BEGUN })
    else if (SPEC_EXTENSION.test(name)) sources.push({ files: [name] })
  }
  const whole = await featureIn(folder, '', names)
  if (!whole) return sources
  if (isSurelyFeature(markdownIn(names)) && sources.every(({ feature }) => feature === undefined)) return [whole]
  warnings.push({ file: whole.files[0] ?? '', message: AMONG_OTHERS })
  return sources
}

/** What is no file is left out. */
async function readDocuments(folder: string, { files, feature }: Source): Promise<Result<FeatureDocument[]>> {
  const documents: FeatureDocument[] = []
  let bytes = 0
  for (const file of files) {
    const unreadable = (cause: string) => fail(`${feature ? file : 'It'} cannot be read: ${cause}.`)
    try {
      const stats = await stat(join(folder, file))
      if (!stats.isFile()) continue
      bytes += stats.size
      if (bytes > MAX_SPEC_KB * 1024) return fail(`It is larger than ${MAX_SPEC_KB} kB. Split it.`)
      const text = decodeText(await readFile(join(folder, file)))
      if (!text.ok) return unreadable(text.error)
      documents.push({ file, text: text.value })
    } catch (error) {
      return unreadable(messageOf(error))
    }
  }
  return ok(documents)
}

async function readSpec(folder: string, source: Source) {
  // The YAML library is not loaded with the app.
  const { parseSpec } = await import('#core/workstreams/parse-spec.ts')
  const documents = await readDocuments(folder, source)
  if (!documents.ok) return documents
  const [lead, ...rest] = documents.value
  const parsed = lead && parseSpec(lead.file, lead.text)
  if (!lead || !parsed?.ok) return parsed?.ok === false ? parsed : undefined
  if (source.feature === undefined) return ok({ ...parsed.value, finished: false })
  const nameStart = lead.file.lastIndexOf('/') + 1
  const others = rest.map(({ file, text }) => ({ file: file.slice(nameStart), text: text.replace(/\r\n?/g, '\n') }))
  return ok({
    ...parsed.value,
    spec: joinFeature(source.feature, parsed.value.spec, others),
    finished: isFinished(others),
  })
}

/**
 * The specs of a folder: its files and its features, or itself if it is a feature. It fails only if there is nothing to
 * look at. A feature whose tasks are all ticked counts only if it is among the ids that a run has `known`.
 */
export async function readSpecs(folder: string, known: string[] = []): Promise<Result<SpecSet>> {
  const names = await readdir(folder).then(
    (found) => ok(found.sort(inOrder)),
    (error) => fail(`${folder} cannot be read: ${messageOf(error)}.`),
  )
  if (!names.ok) return names
  const warnings: SpecProblem[] = []
  const sources = await findSources(folder, names.value, warnings)
  if (sources.length > MAX_SPECS) return fail(`${folder} holds more than ${MAX_SPECS} specs. Split it into folders.`)

  const parsed: Spec[] = []
  const problems: SpecProblem[] = []
  const leftOut: string[] = []
  for (const source of sources) {
    const [file = ''] = source.files
    const read = await readSpec(folder, source)
    if (!read) continue
    if (!read.ok) problems.push({ file, message: read.error })
    else if (read.value.finished && !known.includes(read.value.spec.id)) warnings.push({ file, message: FINISHED })
    else {
      parsed.push(read.value.spec)
      warnings.push(...read.value.warnings.map((message) => ({ file, message })))
      continue
    }
    leftOut.push(source.feature ?? file)
  }
  if (parsed.length + problems.length === 0) {
    const advice =
      leftOut.length > 0
        ? 'The tasks of each feature are all ticked.'
        : 'Write a Markdown file there for each piece of work.'
    return fail(`${folder} holds no specs${leftOut.length > 0 ? ' to build' : ''}. ${advice}`)
  }
  const linked = linkSpecs(parsed, leftOut)
  return ok({ specs: linked.specs, problems: [...problems, ...linked.problems], warnings })
}
