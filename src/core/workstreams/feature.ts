// Kiro and spec-kit describe one feature in a folder of several documents, which together are one spec.
import { oneLine } from '../text.ts'
import { SPEC_EXTENSION, type Spec } from './spec.ts'

const TITLE_CHARS = 100

/** For each tool: the document that says what is wanted, and those that follow from it. */
const LAYOUTS = [
  { leads: ['requirements', 'bugfix'], follows: ['design', 'tasks'] },
  { leads: ['spec'], follows: ['plan', 'tasks'] },
]

export interface FeatureDocument {
  /** From the feature's folder. */
  file: string
  text: string
}

const stemOf = (file: string) => file.replace(SPEC_EXTENSION, '').toLowerCase()
const named = (files: string[], stems: string[]) =>
  stems.flatMap((stem) => files.filter((file) => stemOf(file) === stem))

/** A folder's Markdown files in the order to read them, if they are one feature's. The first leads. */
export function featureOrder(files: string[]): string[] | undefined {
  for (const { leads, follows } of LAYOUTS) {
    const [leading, following] = [named(files, leads), named(files, follows)]
    if (leading.length > 0 && following.length > 0) return [...new Set([...leading, ...following, ...files])]
  }
  return undefined
}

/** What spec-kit writes beside a plan. */
const COMPANIONS = ['research', 'data-model', 'quickstart']

/** Two of a feature's names may also be among ordinary specs. Three are no chance, and nor is a folder of nothing else. */
export function isSurelyFeature(files: string[]): boolean {
  return LAYOUTS.some(({ leads, follows }) => {
    const isWhole = follows.every((stem) => named(files, [stem]).length > 0)
    const hasNoOther = named(files, [...leads, ...follows, ...COMPANIONS]).length === files.length
    return named(files, leads).length > 0 && (isWhole || hasNoOther)
  })
}

/** It says what is wanted, and has neither a design nor tasks yet. */
export const isBegunFeature = (files: string[]): boolean => LAYOUTS.some(({ leads }) => named(files, leads).length > 0)

const TASK = /^\s*[-*] \[(.)\](?!\*)/gm

/** It has tasks, and all are ticked. Kiro marks one that is optional with a star. */
export function isFinished(documents: FeatureDocument[]): boolean {
  const tasks = documents.find(({ file }) => stemOf(file) === 'tasks')?.text ?? ''
  const marks = Array.from(tasks.matchAll(TASK), ([, mark]) => mark)
  return marks.length > 0 && marks.every((mark) => mark?.toLowerCase() === 'x')
}

/** An agent ticks the tasks as it goes, which changes nothing of what is to be built. */
export const withoutTicks = (body: string): string => body.replace(/^(\s*[-*] )\[.\]/gm, '$1[ ]')

/** `lead` is the leading document, read as a spec. Its frontmatter is the feature's. */
export function joinFeature(id: string, lead: Spec, others: FeatureDocument[]): Spec {
  const documents = [{ file: lead.file.split('/').at(-1) ?? '', text: lead.body }, ...others]
  const parts = documents.map(
    ({ file, text }) => `<document name=${JSON.stringify(file)}>\n${text.trim()}\n</document>`,
  )
  const opening = 'These documents describe one feature. Work through its tasks in their order.'
  // Kiro heads every feature “Requirements Document”.
  const title = /^Feature Specification:\s*(.+)/i.exec(lead.title)?.[1] ?? id
  return { ...lead, id, title: oneLine(title, TITLE_CHARS), body: [opening, ...parts].join('\n\n') }
}
