import { count, head } from '../text.ts'
import { REVIEW_LEAD } from './comments.ts'

/** Longer subjects are cut off by git's tools and by forges. */
const SUBJECT_CHARS = 72
/** More would make the message a transcript. */
const MAX_REQUESTS = 5
const MAX_NAMED_FILES = 10
/** Fewer words are an answer, such as "yes, go on", and describe no change. */
const MIN_WORDS = 3
/** Only the start of a prompt is read, however much was pasted into it. */
const READ_CHARS = 1000

const COURTESY = /^(?:(?:ok|okay|thanks|great|now|also|and|then|please|(?:can|could|would|will) you)\b[,.!]?\s+)+/i

export interface CommitFacts {
  /** The session's, if this is the first commit of its work. */
  title?: string
  /** What the user has asked for since the last commit, oldest first. */
  prompts: readonly string[]
  paths: readonly string[]
}

/** The first sentence of a text, as an instruction that fits on a line. */
function asInstruction(text: string): string {
  const [line = ''] = head(text.trim(), READ_CHARS).replace(/^#+ +/, '').replace(COURTESY, '').split('\n')
  const [sentence = ''] = line.split(/(?<=[.!?])\s|(?<=[。！？])/)
  const plain = sentence.replace(/\s+/g, ' ').replace(/(?:,? please)?[\s.!?:…。！？]*$/i, '')
  const fitting = plain.length > SUBJECT_CHARS ? head(plain, SUBJECT_CHARS + 1).replace(/[,;]? \S*$/, '') : plain
  // A name from the code, such as `cartTotal` or `cart.js`, keeps its case.
  return head(fitting, SUBJECT_CHARS).replace(/^\p{Ll}(?=\p{Ll}*(?: |$))/u, (letter) => letter.toUpperCase())
}

function describesChange(prompt: string): boolean {
  if (prompt.startsWith('/') || prompt.startsWith(REVIEW_LEAD)) return false
  const words = [...new Intl.Segmenter('en', { granularity: 'word' }).segment(asInstruction(prompt))]
  return words.filter(({ isWordLike }) => isWordLike).length >= MIN_WORDS
}

function subjectFromFiles(paths: readonly string[]): string {
  const named = `Update ${paths.map((path) => path.slice(path.lastIndexOf('/') + 1)).join(', ')}`
  return paths.length > 0 && named.length <= SUBJECT_CHARS ? named : `Update ${count(paths.length, 'file')}`
}

function fileList(paths: readonly string[]): string {
  const rest = paths.length - MAX_NAMED_FILES
  const lines = ['Files:', ...paths.slice(0, MAX_NAMED_FILES).map((path) => `- ${path.toWellFormed()}`)]
  if (rest > 0) lines.push(`- and ${rest} more`)
  return lines.join('\n')
}

/** A message for the user to edit: the task as its subject, then the later requests and the files. */
export function proposeCommitMessage({ title = '', prompts, paths }: CommitFacts): string {
  const requests = [...new Set(prompts.filter(describesChange).map(asInstruction))]
  const [first = ''] = requests
  const named = asInstruction(title)
  // A title is often the start of the first prompt, cut off anywhere. The prompt's own sentence then reads better.
  const isFromPrompt = first !== '' && (first.startsWith(named) || named.startsWith(first))
  const subject = (isFromPrompt ? first : named) || subjectFromFiles(paths)
  const later = requests.filter((request) => request !== subject).slice(-MAX_REQUESTS)
  const parts = [subject, later.map((request) => `- ${request}`).join('\n'), paths.length > 1 ? fileList(paths) : '']
  return parts.filter(Boolean).join('\n\n')
}
