import type { AgentDefinition } from '#adapters/definition.ts'

/** What to tell the user when a process ends by itself, or `undefined` if nothing went wrong. */
export function explainExit(
  adapter: AgentDefinition,
  code: number,
  lastWords: string,
  midTurn: boolean,
): string | undefined {
  if (code === 0 && !midTurn) return undefined
  const exited = `${adapter.name} exited with code ${code}${midTurn ? ' before the turn ended' : ''}.`
  // A plain command's stderr is already in its transcript.
  if (!adapter.conversational) return exited
  return `${exited} Your next message starts it again.${lastWords && `\n${lastWords}`}`
}
