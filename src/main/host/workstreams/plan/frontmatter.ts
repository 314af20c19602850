import { isMap, isScalar, parseDocument } from 'yaml'
import { fail, ok, type Result } from '#core/result.ts'
import { splitFrontmatter } from '#core/workstreams/frontmatter.ts'
import { parseSpec } from '#core/workstreams/parse-spec.ts'
import { decodeText, encodeLike } from '../../../system/files/text-file.ts'

const KEY = /^depends[\s_-]*on$/i

/** Everything but a plain word is quoted, in case another program reads `01` as a number. */
const isPlain = (id: string) => /^\p{L}[\p{L}\p{N}_-]*$/u.test(id)

function editYaml(yaml: string, ids: string[]): string[] {
  const document = parseDocument(yaml, { schema: 'failsafe', logLevel: 'silent' })
  const list = document.createNode(ids, { flow: true })
  for (const item of list.items) if (isScalar(item) && !isPlain(String(item.value))) item.type = 'QUOTE_DOUBLE'
  const keys = isMap(document.contents) ? document.contents.items.map(({ key }) => String(key)) : []
  document.set(keys.find((key) => KEY.test(key)) ?? 'dependsOn', list)
  return document.toString({ lineWidth: 0, flowCollectionPadding: false }).trim().split('\n')
}

function editText(text: string, ids: string[]): string {
  const lineEnd = /\r\n?|\n/.exec(text)?.[0] ?? '\n'
  const parts = splitFrontmatter(text)
  if (!parts.ok || !parts.value.between) return ['---', ...editYaml('dependsOn:', ids), '---', text].join(lineEnd)
  const lines = text.split(/(?<=\n|\r(?!\n))/)
  const [first, last] = parts.value.between
  const edited = editYaml(parts.value.yaml.trim() ? parts.value.yaml : 'dependsOn:', ids)
  return [...lines.slice(0, first + 1), ...edited.map((line) => line + lineEnd), ...lines.slice(last)].join('')
}

/** A spec file with these dependencies. Its prose, other keys, comments, line ends and encoding stay. */
export function withDependencies(file: string, bytes: Uint8Array, ids: string[]): Result<Uint8Array> {
  const text = decodeText(bytes)
  if (!text.ok) return fail(`It cannot be read: ${text.error}.`)
  const before = parseSpec(file, text.value)
  if (!before.ok) return before
  const edited = editText(text.value, ids)
  // Reading it back proves that nothing else has changed its meaning.
  const after = parseSpec(file, edited)
  const wanted = { ...before.value.spec, dependsOn: ids }
  if (after.ok && JSON.stringify(after.value.spec) === JSON.stringify(wanted)) return ok(encodeLike(bytes, edited))
  return fail(`Its frontmatter cannot be edited safely. Write “dependsOn: [${ids.join(', ')}]” there yourself.`)
}
