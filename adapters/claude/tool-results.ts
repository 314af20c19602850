import { z } from 'zod'
import { textOf } from '#core/transcript/content.ts'
import type { ContentPart } from '#core/transcript/tools.ts'
import { listOf, maybe, maybeFlag, maybeNumber, maybeText } from '../lenient.ts'
import { type ResultContent, type ResultMeta, resultContent, type ToolResultBlock } from './messages.ts'

const hunk = z.object({
  oldStart: z.number(),
  oldLines: z.number(),
  newStart: z.number(),
  newLines: z.number(),
  lines: z.array(z.string()),
})
export type Hunk = z.infer<typeof hunk>

const task = z.object({ id: z.string(), subject: maybeText, status: maybeText })

/** The fields of every tool's structured result that Signalbox uses. */
const toolDetails = z.object({
  // Commands
  stdout: maybeText,
  stderr: maybeText,
  interrupted: maybeFlag,
  returnCodeInterpretation: maybeText,
  backgroundTaskId: maybeText,
  // Files
  type: maybeText,
  file: maybe(z.object({ totalLines: maybeNumber })),
  structuredPatch: listOf(hunk),
  // Searches
  filenames: maybe(z.array(z.string())),
  truncated: maybeFlag,
  appliedLimit: maybeNumber,
  // Subagents
  status: maybeText,
  agentId: maybeText,
  content: resultContent.optional(),
  // Questions and to-dos
  answers: maybe(z.record(z.string(), z.string())),
  success: maybeFlag,
  task: maybe(task),
  tasks: maybe(z.array(task)),
})

export interface ToolResult {
  /** What the model was told, without the notes that are meant only for it. */
  content: ContentPart[]
  text: string
  isError: boolean
  /** Missing for a subagent's tools and for most failures. */
  details: z.infer<typeof toolDetails> | undefined
  meta: ResultMeta | undefined
}

export function readToolResult(block: ToolResultBlock, details: unknown, meta?: ResultMeta): ToolResult {
  const content = partsOf(block.content)
  const isError = block.is_error ?? false
  return { content, text: textOf(content), isError, details: toolDetails.safeParse(details).data, meta }
}

export function partsOf(content: ResultContent): ContentPart[] {
  return content.flatMap((block): ContentPart[] => {
    if (block.type === 'image') {
      return [{ type: 'image', image_urls: [`data:${block.source.media_type};base64,${block.source.data}`] }]
    }
    const text = withoutFraming(block.text)
    return text ? [{ type: 'text', text }] : []
  })
}

/** Only at the edges, where Claude Code puts it: the same tags further in belong to the output. */
function withoutFraming(text: string): string {
  const error = /^<tool_use_error>(.*)<\/tool_use_error>$/s.exec(text)?.[1]
  if (error !== undefined) return error
  const reminder = text.trimEnd().endsWith('</system-reminder>') ? text.lastIndexOf('\n\n<system-reminder>') : -1
  return reminder < 0 ? text : text.slice(0, reminder)
}
