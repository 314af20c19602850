import type { Kind } from '#core/search/query.ts'

export const KIND_NAMES: Record<Kind, { one: string; many: string }> = {
  prompt: { one: 'Prompt', many: 'Your prompts' },
  reply: { one: 'Reply', many: 'Replies' },
  thought: { one: 'Thought', many: 'Thoughts' },
  command: { one: 'Command', many: 'Commands' },
  output: { one: 'Output', many: 'Tool output' },
  diff: { one: 'Diff', many: 'Diffs' },
  path: { one: 'Path', many: 'Paths' },
  input: { one: 'Input', many: 'Other tool input' },
  notice: { one: 'Notice', many: 'Notices' },
}
