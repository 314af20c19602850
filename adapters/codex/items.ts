import { z } from 'zod'
import { contentBlock } from '../content-block.ts'
import { anything, listOf, maybe, maybeNumber, maybeText } from '../lenient.ts'

const id = z.string()
const words = z.string().catch('')
const step = z.object({ id, status: maybeText })

const change = z.object({ path: z.string(), kind: z.object({ type: z.string(), move_path: maybeText }), diff: words })
export type Change = z.infer<typeof change>

const toolItem = z.discriminatedUnion('type', [
  step.extend({
    type: z.literal('commandExecution'),
    command: z.string(),
    source: maybeText,
    aggregatedOutput: words,
    exitCode: maybeNumber,
  }),
  // Not lenient: a patch with one change left out must never be approved as if it were whole.
  step.extend({ type: z.literal('fileChange'), changes: z.array(change) }),
  step.extend({
    type: z.literal('mcpToolCall'),
    server: z.string(),
    tool: z.string(),
    arguments: anything,
    result: maybe(z.object({ content: listOf(contentBlock), structuredContent: anything })),
    error: maybe(z.object({ message: z.string() })),
  }),
  step.extend({
    type: z.literal('collabAgentToolCall'),
    tool: z.string(),
    prompt: maybeText,
    receiverThreadIds: listOf(z.string()),
  }),
  step.extend({
    type: z.literal('webSearch'),
    query: words,
    action: maybe(z.object({ url: maybeText })),
    results: listOf(z.object({ title: maybeText, url: z.string() })),
  }),
  step.extend({ type: z.literal('imageView'), path: z.string() }),
  step.extend({ type: z.literal('imageGeneration'), revisedPrompt: maybeText, savedPath: maybeText }),
])
export type ToolItem = z.infer<typeof toolItem>
export type ToolItemOf<Type extends ToolItem['type']> = Extract<ToolItem, { type: Type }>

/** One thing that happens in a turn. */
export const item = z.union([
  toolItem.transform((tool) => ({ type: 'tool' as const, tool })),
  z.discriminatedUnion('type', [
    z.object({ type: z.literal(['agentMessage', 'plan']), id, text: z.string() }),
    z.object({ type: z.literal('reasoning'), id, summary: listOf(z.string()), content: listOf(z.string()) }),
    z.object({ type: z.literal('subAgentActivity'), id, kind: words, agentThreadId: id, agentPath: words }),
    z.object({ type: z.literal('contextCompaction'), id }),
    z.object({ type: z.literal('userMessage') }),
  ]),
])
export type Item = z.infer<typeof item>

export const COMMAND_TOOL = 'exec_command'
export const PATCH_TOOL = 'apply_patch'
export const QUESTION_TOOL = 'request_user_input'
export const SPAWN_TOOL = 'spawn_agent'

export function mcpToolName(server: string, tool: string): string {
  return `mcp__${server}__${tool}`
}

/** The name by which the model knows the tool. */
export function toolNameOf(tool: ToolItem): string {
  switch (tool.type) {
    case 'commandExecution':
      return COMMAND_TOOL
    case 'fileChange':
      return PATCH_TOOL
    case 'mcpToolCall':
      return mcpToolName(tool.server, tool.tool)
    case 'collabAgentToolCall':
      return tool.tool.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)
    case 'webSearch':
      return 'web_search'
    case 'imageView':
      return 'view_image'
    case 'imageGeneration':
      return 'image_generation'
  }
}
