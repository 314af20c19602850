// What Signalbox writes for a forge, and what it makes of a forge's text for the composer.
// A prompt begins with an instruction, because its first sentence is proposed as the next commit's subject.
import { count, head, tail } from '../text.ts'
import type { Feedback, Thread } from './pull-request.ts'

/** What a failed step printed last says why it failed. */
const LOG_LINES = 80
const LOG_CHARS = 8000
/** The agent's last answer, in a pull request's description. */
const SUMMARY_CHARS = 4000

/** A block that nothing in the text can end. */
function fenced(quoted: string): string {
  const text = visible(quoted)
  const longest = (text.match(/`{3,}/g) ?? []).reduce((most, { length }) => Math.max(most, length), 2)
  const fence = '`'.repeat(longest + 1)
  return `${fence}\n${text.trim()}\n${fence}`
}

const HIDDEN = /(?:(?![\n\t])[\p{Cc}\p{Cf}\p{Default_Ignorable_Code_Point}])+/gu
/** What emoji and some scripts need after one of their own characters. */
const JOINER = /^(?:\ufe0f|\ufe0f?\u200d|\u200c)$/

/** Characters that hide or reorder text would let a stranger tell the agent more than the user can see. */
function visible(quoted: string): string {
  const text = quoted.replace(/\r\n?/g, '\n')
  return text.replace(HIDDEN, (run, at: number) => (JOINER.test(run) && text.charCodeAt(at - 1) > 0x7f ? run : ''))
}

/** The part of a job's log that leads up to its errors. What follows them is the job's own clean-up. */
export function failingPart(log: string): string {
  const lines = log.split(/\r?\n/)
  const lastError = lines.findLastIndex((line) => line.includes('##[error]'))
  const end = lastError === -1 ? lines.length : lastError + 1
  const part = lines.slice(Math.max(0, end - LOG_LINES), end).map((line) => line.replace(/^\ufeff?\d{4}-\S+Z /, ''))
  return tail(part.filter((line) => !/^##\[(end)?group]$/.test(line)).join('\n'), LOG_CHARS)
}

export function checksPrompt(number: number, failures: { name: string; output: string }[]): string {
  const lead = `Fix ${count(failures.length, 'failed check')} of pull request #${number}. Find the cause first.`
  return visible([lead, ...failures.map(({ name, output }) => `${name}:\n${fenced(output)}`)].join('\n\n'))
}

function quoteThread({ path, line, code, isOutdated, comments }: Thread): string {
  const place = `${path}${line === undefined ? '' : `:${line}`}${isOutdated ? ' (the code has changed since)' : ''}`
  const said = comments.map(({ author, text }) => `${author}: ${text}`).join('\n\n')
  return `${place}${code?.trim() ? `, at: ${code.trim()}` : ''}\n${fenced(said)}`
}

/** The unresolved threads and the reviews, or nothing if there are none. */
export function feedbackPrompt(number: number, { threads, reviews }: Feedback): string | undefined {
  const parts = [
    ...reviews.map(({ author, text }) => `${author}, on the whole:\n${fenced(text)}`),
    ...threads.filter(({ isResolved }) => !isResolved).map(quoteThread),
  ]
  if (parts.length === 0) return undefined
  return visible([`Answer the review of pull request #${number}. Deal with each point.`, ...parts].join('\n\n'))
}

export function issuePrompt(issue: { title: string; body: string; url: string }): string {
  return visible([`# ${issue.title}`, issue.body.trim(), `This is the issue ${issue.url}`].filter(Boolean).join('\n\n'))
}

interface Work {
  title: string
  /** The subjects of its commits. */
  commits: string[]
  /** The agent's own account of it. */
  summary?: string
  /** The address of the issue that it began from. */
  issue?: string
  template?: string
}

/** A title and a description for the user to edit. The account of the work goes under a template's first heading. */
export function draftRequest({ title, commits, summary = '', issue, template = '' }: Work): {
  title: string
  body: string
} {
  const list = commits.length > 1 ? commits.map((subject) => `- ${subject}`).join('\n') : ''
  const account = [head(summary.trim(), SUMMARY_CHARS), list, issue && `Closes ${issue}`].filter(Boolean).join('\n\n')
  const form = template.replace(/\r\n?/g, '\n').trim()
  const opening =
    /^(?:<!--[\s\S]*?-->\s*)*#{1,6} (?:summary|description|what|changes|overview|about).*/i.exec(form)?.[0] ?? ''
  const body = [opening, account, form.slice(opening.length).trim()].filter(Boolean).join('\n\n')
  return { title: title || (commits[0] ?? ''), body }
}

/** The issue that `issuePrompt` made this prompt from. */
export const issueIn = (prompt: string): string | undefined => /^This is the issue (https?:\/\/\S+)$/m.exec(prompt)?.[1]
