import { z } from 'zod'
import { type FileChange, question } from '#core/transcript/tools.ts'
import { anything, maybeFlag, maybeNumber, maybeText } from '../lenient.ts'

const replacement = z.object({ old_string: z.string(), new_string: z.string(), replace_all: anything })
const search = { pattern: z.string(), path: maybeText }
const tool = <const Names extends string[], Shape extends z.ZodRawShape>(names: Names, shape: Shape) =>
  z.object({ name: z.literal(names), input: z.object(shape) })

/** The tools whose input Signalbox reads. */
const toolCall = z.discriminatedUnion('name', [
  tool(['Bash', 'PowerShell'], { command: z.string(), description: maybeText, timeout: maybeNumber }),
  // It watches either a command's output or a socket.
  tool(['Monitor'], { command: z.string().optional(), description: maybeText }),
  tool(['Read'], { file_path: z.string(), offset: maybeNumber, limit: maybeNumber }),
  tool(['Write'], { file_path: z.string(), content: z.string() }),
  tool(['Edit'], { file_path: z.string(), ...replacement.shape }),
  tool(['MultiEdit'], { file_path: z.string(), edits: z.array(replacement).min(1) }),
  tool(['NotebookEdit'], { notebook_path: z.string(), new_source: maybeText }),
  tool(['Grep'], { ...search, glob: maybeText }),
  tool(['Glob'], search),
  tool(['Agent', 'Task'], { prompt: z.string(), subagent_type: maybeText, description: maybeText }),
  tool(['Skill'], { skill: z.string() }),
  tool(['WebFetch'], { url: z.string(), prompt: maybeText }),
  tool(['WebSearch'], { query: z.string() }),
  tool(['AskUserQuestion'], {
    questions: z.array(question.extend({ multiSelect: maybeFlag, options: question.shape.options.catch([]) })),
  }),
  tool(['ExitPlanMode'], { plan: maybeText, planFilePath: maybeText }),
])

const KNOWN = new Set<string>(toolCall.options.flatMap((option) => [...option.shape.name.values]))

export type ToolCall = z.infer<typeof toolCall> | { name: 'unknown' } | { name: 'unreadable' }
export type EditCall = Extract<ToolCall, { name: 'Write' | 'Edit' | 'MultiEdit' | 'NotebookEdit' }>

export function readToolCall(name: string, input: unknown): ToolCall {
  if (!KNOWN.has(name)) return { name: 'unknown' }
  return toolCall.safeParse({ name, input }).data ?? { name: 'unreadable' }
}

export function changesIn(call: EditCall): FileChange[] {
  switch (call.name) {
    case 'Write':
      return [{ path: call.input.file_path, change: 'add', new_text: call.input.content }]
    case 'NotebookEdit':
      return [{ path: call.input.notebook_path, change: 'update', old_text: '', new_text: call.input.new_source ?? '' }]
    case 'Edit':
    case 'MultiEdit':
      return (call.name === 'Edit' ? [call.input] : call.input.edits).map((edit) => ({
        path: call.input.file_path,
        change: 'update',
        old_text: edit.old_string,
        new_text: edit.new_string,
        ...(Boolean(edit.replace_all) && { everywhere: true }),
      }))
  }
}
