import type { AgentCommand } from '#core/session/live.ts'

/** Codex's own commands belong to its terminal interface. The driver does these two through the protocol. */
export const COMMANDS: AgentCommand[] = [
  { name: 'compact', description: 'Summarise the conversation, to free up context' },
  { name: 'clear', description: 'Start again with an empty context' },
]

export function inputOf(text: string, images: string[] = []): object[] {
  const pictures = images.map((url) => ({ type: 'image', url }))
  return text === '' ? pictures : [{ type: 'text', text }, ...pictures]
}
