import type { AgentDefinition, Driver } from '#adapters/definition.ts'
import type { Prompt } from '#core/session/session.ts'

/** The last prompt that was meant for a process. */
export interface GivenPrompt {
  prompt: Prompt
  /** That process had none before it. */
  isFirst: boolean
  /** It was written to the process, and no longer waits for its checkpoint. */
  isDelivered: boolean
}

/**
 * What a line agent's exit has made of its open turn. One that exits after each answer may do so just as the next
 * prompt goes out: if it then printed nothing it has `missed` that prompt, and if it did there is no telling.
 */
export function fateOf({ isFirst, isDelivered }: GivenPrompt, driver: Driver): 'ended' | 'missed' | 'cut-short' {
  const progress = driver.progress?.()
  if (progress === undefined) return 'ended'
  // A prompt that is sent again is the first of its process, so that happens once.
  if (!isDelivered || progress === 'silent') return isFirst ? 'cut-short' : 'missed'
  return progress === 'answering' && !isFirst ? 'cut-short' : 'ended'
}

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
