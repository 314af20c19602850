import { z } from 'zod'
import type { ToolUpdate } from '../acp/messages.ts'
import { textIn } from '../acp/tool-inputs.ts'
import { timeOf } from '../history-line.ts'
import { amount, anything, listOf, maybe, maybeText } from '../lenient.ts'
import { type Happening, type Told, toldFormat } from '../told-history.ts'

/** Gemini writes these into the conversation itself, as the user or as the model. */
const OWN_CONTEXT = /^\s*<(?:session_context|hook_context)>/
const SUMMARY = /<state_snapshot>.*<\/state_snapshot>\s*$/s
const ACKNOWLEDGEMENT = 'Got it. Thanks for the additional context!'

const COMPACTED = 'The conversation was compacted: Gemini goes on from a summary of it.'
const REWOUND = 'The conversation was rewound. Gemini no longer knows the turns that were taken back.'

/** What ACP would call each of its tools. */
const KINDS = new Map(
  Object.entries({
    execute: ['run_shell_command'],
    read: ['read_file'],
    edit: ['replace', 'write_file'],
    search: ['glob', 'grep_search', 'search_file_content', 'list_directory', 'google_web_search'],
    fetch: ['web_fetch'],
  }).flatMap(([kind, names]) => names.map((name) => [name, kind])),
)

const part = z.object({
  text: maybeText,
  thought: anything,
  inlineData: maybe(z.object({ mimeType: z.string(), data: z.string() })),
  functionResponse: maybe(z.object({ response: anything })),
})
/** A text, a part, or a list of either. */
const parts = z.preprocess(
  (value) => [value].flat().map((each) => (typeof each === 'string' ? { text: each } : each)),
  listOf(part),
)
type Parts = z.infer<typeof parts>

export const geminiHeader = z.object({
  sessionId: z.string(),
  projectHash: z.string(),
  startTime: anything,
  kind: maybeText,
  summary: maybeText,
})

const message = z.object({
  id: z.string(),
  timestamp: anything,
  type: z.string(),
  content: parts,
  /** What the user typed, where `content` has the files that it named too. */
  displayContent: parts,
  thoughts: listOf(z.object({ subject: maybeText, description: maybeText })),
  tokens: maybe(z.object({ input: amount, output: amount, cached: amount, thoughts: amount })),
  model: maybeText,
})

const toolCall = z.object({
  id: z.string().min(1),
  name: z.string(),
  args: anything,
  status: maybeText,
  timestamp: anything,
  result: parts,
  resultDisplay: anything,
})

const fileDiff = z.object({ filePath: maybeText, originalContent: maybeText, newContent: z.string() })
/** A command's output as a terminal showed it: lines of styled pieces. */
const screen = z.array(z.array(z.object({ text: z.string() })))

const record = z.union([
  z.object({ toolCall }),
  z.object({ $rewindTo: z.string() }),
  z.object({ $set: z.object({ summary: z.string() }) }),
  geminiHeader,
  message,
])

const textOf = (list: Parts) => list.flatMap(({ text, thought }) => (thought ? [] : (text ?? []))).join('')

function prompted({ content, displayContent }: z.infer<typeof message>): Happening[] {
  const text = textOf(displayContent) || textOf(content)
  if (OWN_CONTEXT.test(text) || content.some(({ functionResponse }) => functionResponse)) return []
  if (text.includes('</state_snapshot>') && SUMMARY.test(text)) return [{ kind: 'notice', text: COMPACTED }]
  const images = content.flatMap(({ inlineData: image }) =>
    image?.mimeType.startsWith('image/') ? `data:${image.mimeType};base64,${image.data}` : [],
  )
  return text || images.length > 0 ? [{ kind: 'prompt', text, images }] : []
}

function answered({ content, thoughts }: z.infer<typeof message>): Happening[] {
  const thought = thoughts
    .map(({ subject, description = '' }) => (subject ? `\n\n**${subject}**\n\n${description}` : description))
    .join('')
  const said = [
    { kind: 'thinking', text: thought.trim() },
    { kind: 'assistant', text: textOf(content) },
  ] as const
  return said.filter(({ text }) => text.trim() && text !== ACKNOWLEDGEMENT)
}

function tellMessage(read: z.infer<typeof message>): Told {
  const { id, type, tokens, model } = read
  const about = { key: id, ts: timeOf(read.timestamp) }
  switch (type) {
    case 'user':
      return { ...about, happenings: prompted(read) }
    case 'gemini': {
      const spent = tokens && {
        inputTokens: Math.max(0, tokens.input - tokens.cached),
        outputTokens: tokens.output + tokens.thoughts,
        cachedTokens: tokens.cached,
        costUsd: 0,
      }
      return { ...about, happenings: answered(read), spent, model }
    }
    case 'info':
    case 'warning':
    case 'error': {
      const text = textOf(read.content)
      return { ...about, happenings: text ? [{ kind: 'notice', text, level: type }] : [] }
    }
    default:
      return { ...about, happenings: [], unknown: type }
  }
}

/** The model is told more about a command than it printed, and the exit code only if it is not 0. */
function commandOutput(response: string, shown: unknown) {
  const lines = screen.safeParse(shown).data?.map((pieces) => pieces.map(({ text }) => text).join(''))
  const output = typeof shown === 'string' ? shown : (lines?.map((line) => line.trimEnd()).join('\n') ?? response)
  const code = [...response.matchAll(/^Exit Code: (\d+)$/gm)].at(-1)?.[1]
  return { output, exitCode: code === undefined ? undefined : Number(code) }
}

function updateOf({ id, name, args, status, result, resultDisplay }: z.infer<typeof toolCall>): ToolUpdate {
  const kind = KINDS.get(name)
  const response = result.map((each) => textIn(each.functionResponse?.response, 'output', 'error') ?? '').join('')
  const diff = fileDiff.safeParse(resultDisplay).data
  const path = diff?.filePath ?? textIn(args, 'file_path')
  const unlessFailed = status === 'success' ? 'completed' : 'pending'
  return {
    toolCallId: id,
    name,
    kind,
    title: textIn(args, 'agent_name', 'dir_path', 'prompt') ?? name,
    status: status === 'error' || status === 'cancelled' ? 'failed' : unlessFailed,
    content: diff && path ? [{ type: 'diff', path, oldText: diff.originalContent, newText: diff.newContent }] : [],
    locations: [],
    rawInput: args,
    rawOutput: kind === 'execute' && status === 'success' ? commandOutput(response, resultDisplay) : response,
  }
}

/** Reads the header, a message, a rewind or a new name as Gemini wrote it, and each call of a tool as `{ toolCall }`. */
export function tellGemini(value: unknown): Told | undefined {
  const read = record.safeParse(value).data
  if (!read) return undefined
  if ('toolCall' in read) {
    const { id, status, timestamp } = read.toolCall
    const happening = { kind: 'tool', call: updateOf(read.toolCall), wasStopped: status === 'cancelled' } as const
    return { key: `${id} ${status}`, ts: timeOf(timestamp), happenings: [happening] }
  }
  if ('$rewindTo' in read) return { key: `rewind ${read.$rewindTo}`, happenings: [{ kind: 'notice', text: REWOUND }] }
  if ('$set' in read) return { key: `name ${read.$set.summary}`, name: read.$set.summary, happenings: [] }
  if (!('projectHash' in read)) return tellMessage(read)
  return {
    key: read.sessionId,
    ts: timeOf(read.startTime),
    nativeId: read.sessionId,
    name: read.summary,
    happenings: [],
  }
}

export const geminiHistoryFormat = toldFormat('gemini-history', 1, tellGemini)
