// What another agent is told when it takes over a session. No model writes it, so it is there when the first is at a limit.
import type { ChangedFile } from '../changes/changes.ts'
import { count, head, oneLine } from '../text.ts'
import { describeStep, outcomeOf, replyTo } from '../transcript/describe.ts'
import type { Item, StepItem } from '../transcript/item.ts'
import { todosOf } from '../transcript/todos.ts'
import { promptBehind } from './failure.ts'

/** About 12,000 tokens, in any script. */
export const MAX_BRIEF_BYTES = 40_000

const TITLE = '# You are taking over this task'
const NOW = '## What to do now'
/** What the new agent is to do if the user does not say, by how the work stands. */
const NEXT_STEPS = {
  unfinished: 'The last message has not been answered. Check what is already done, then finish it.',
  finished: 'The last message has been answered. If a part of the task is left, do it. If not, say so briefly.',
  queued: 'The user’s next message follows this one. Do nothing yet, and say only that you are ready.',
}
export type Progress = keyof typeof NEXT_STEPS
/** Before each line that the user wrote into a brief. */
const ADDED = '[The user adds] '

/** For the opening, the headings, and the notes of what is left out. */
const FRAME_BYTES = 900
/** The part of the rest that each section may take. */
const SHARES = { first: 0.16, messages: 0.32, plan: 0.14, decisions: 0.14, changes: 0.08, failures: 0.06, answer: 0.1 }
const LINE_CHARS = 400
const CUT = ' [cut]'

/** The code points from which UTF-8 takes one more byte. */
const WIDER_FROM = [0, 0x80, 0x800, 0x10000]
const bytesOfCharacter = (code: number) => WIDER_FROM.findLastIndex((from) => code >= from) + 1

/** How much of a text fits in so many bytes of UTF-8. */
function measure(text: string, limit = Number.POSITIVE_INFINITY): { length: number; bytes: number } {
  const fits = { length: 0, bytes: 0 }
  for (const character of text) {
    const bytes = fits.bytes + bytesOfCharacter(character.codePointAt(0) ?? 0)
    if (bytes > limit) break
    fits.length += character.length
    fits.bytes = bytes
  }
  return fits
}

const bytesIn = (text: string) => measure(text).bytes

function clip(text: string, bytes: number): string {
  const { length } = measure(text, bytes)
  return length === text.length ? text : head(text, Math.max(0, length - CUT.length)) + CUT
}

const quote = (text: string) => text.trim().replace(/^/gm, '> ')

/** Keeps the newest entries that fit. */
function createSection(bytes: number, what: string) {
  const entries: string[] = []
  let size = 0
  let dropped = 0
  return {
    add(entry: string): void {
      const kept = clip(entry, bytes / 2)
      entries.push(kept)
      size += bytesIn(kept) + 1
      for (; size > bytes; dropped++) size -= bytesIn(entries.shift() ?? '') + 1
    },
    text: () => [...(dropped > 0 ? [`(${count(dropped, `earlier ${what}`)} left out)\n`] : []), ...entries].join('\n'),
  }
}

/** The user's own words in a message. An earlier brief would only repeat what this one says. */
export function wordsOf(text: string): string {
  const prompt = promptBehind(text)
  if (!prompt.startsWith(TITLE)) return prompt
  const start = prompt.lastIndexOf(`\n${NOW}\n`)
  const words = start < 0 ? '' : prompt.slice(start + NOW.length + 2).trim()
  const lines = (start < 0 ? prompt : prompt.slice(0, start)).split('\n')
  const added = lines.filter((line) => line.startsWith(ADDED)).map((line) => line.slice(ADDED.length))
  return [...added, ...(Object.values(NEXT_STEPS).includes(words) ? [] : [words])].join('\n').trim()
}

/** Marks the lines of an edited brief that are not in its draft, so that the next brief keeps them as the user's words. */
export function markAdditions(edited: string, draft: string): string {
  const drafted = new Set(['', TITLE, ...draft.split('\n').map((line) => line.trim())])
  const lines = edited.trim().split(/\r?\n/)
  const marked = lines.map((line) => (drafted.has(line.trim()) ? line : ADDED + line)).join('\n')
  // A brief is known by its title.
  return marked.startsWith(TITLE) ? marked : `${TITLE}\n\n${marked}`
}

interface BriefFacts {
  /** The name of the agent that has worked on it. */
  from: string
  /** The files that differ from the session's start. */
  changes: Pick<ChangedFile, 'path' | 'lines'>[]
  /** The file that has the whole transcript. */
  fullText: string
}

export interface BriefWriter {
  /** Takes the session's items, oldest first. Its memory does not grow with their number. */
  add(item: Item): void
  /** Whether only the whole of this item will do, in the place of its preview. */
  wantsWhole(item: Item): boolean
  write(facts: BriefFacts): string
}

export function createBriefWriter(budget = MAX_BRIEF_BYTES): BriefWriter {
  const bytes = budget - FRAME_BYTES
  const messages = createSection(bytes * SHARES.messages, 'message')
  const decisions = createSection(bytes * SHARES.decisions, 'decision')
  const failures = createSection(bytes * SHARES.failures, 'failure')
  const latest = { first: '', message: '', plan: '', todos: '', answer: '' }

  function addMessage(text: string): void {
    const words = wordsOf(text)
    // A message that was tried again is in the transcript twice.
    if (words.trim() === '' || words === latest.message) return
    latest.message = words
    if (latest.first === '') latest.first = quote(words)
    else messages.add(`${quote(words)}\n`)
  }

  function addStep(step: StepItem): void {
    const { action, state, decision } = step
    const { verb, subject } = describeStep(step)
    const deed = `${verb[0]} ${subject}`.trim()
    const reply = replyTo(step)
    const todos = todosOf(step)
    if (todos) latest.todos = todos.map(({ status, title }) => `- [${status}] ${oneLine(title, LINE_CHARS)}`).join('\n')
    if (state === 'denied') {
      const who = decision?.by === 'user' ? 'The user denied' : 'Signalbox refused'
      decisions.add(`- ${who}: ${deed}${reply ? `. The reason: ${reply}` : ''}`)
    } else if (state === 'failed') failures.add(`- ${deed} (${outcomeOf(step)})`)
    else if (action?.kind === 'PlanAction') latest.plan = quote(action.plan)
    else if (action?.kind === 'QuestionAction' && reply) decisions.add(`- Asked “${subject}”, the user chose: ${reply}`)
  }

  return {
    wantsWhole: (item) =>
      item.fullSize !== undefined &&
      (item.kind === 'user' || (item.kind === 'step' && ['plan', 'question'].includes(describeStep(item).family))),

    add(item) {
      if (item.kind === 'user') addMessage(item.text)
      else if (item.kind === 'step') addStep(item)
      else if (item.kind === 'assistant') latest.answer = item.text
      else if (item.kind === 'turn' && item.outcome === 'failed')
        failures.add(`- A turn: ${oneLine(item.text ?? 'it failed', LINE_CHARS)}`)
    },

    write({ from, changes, fullText }) {
      const files = createSection(bytes * SHARES.changes, 'file')
      for (const { path, lines } of changes)
        files.add(`- ${oneLine(path, LINE_CHARS)}${lines ? ` (+${lines.added} −${lines.removed})` : ''}`)
      const sections = {
        'The user’s first message': clip(latest.first, bytes * SHARES.first),
        'The user’s later messages': messages.text(),
        'The plan': clip([latest.todos, latest.plan].filter(Boolean).join('\n\n'), bytes * SHARES.plan),
        'Decisions and denials, which still hold': decisions.text(),
        'Files changed so far': files.text(),
        'What failed': failures.text(),
        [`The last thing that ${from} said`]: latest.answer && clip(quote(latest.answer), bytes * SHARES.answer),
      }
      const opening = `${from} has worked on it until now, in this same folder. This is a summary of the transcript. The whole of it is in ${fullText}`
      const parts = Object.entries(sections).flatMap(([name, text]) => (text ? `## ${name}\n\n${text.trim()}` : []))
      return [TITLE, opening, ...parts].join('\n\n')
    },
  }
}

/** The message that the new agent gets: the brief, and then the user's words or else what is left to do. */
export function briefWithPrompt(brief: string, prompt: string | undefined, progress: Progress): string {
  return `${brief.trim()}\n\n${NOW}\n\n${prompt?.trim() || NEXT_STEPS[progress]}`
}
