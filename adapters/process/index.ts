import { plainText } from '#core/transcript/plain-text.ts'
import type { AgentDefinition, Driver, DriverContext } from '../definition.ts'

/** A plain command has no turns: it is at work for as long as it lives, and takes a line whenever one comes. */
function createDriver(context: DriverContext): Driver {
  const nothing = () => {}
  context.emit({ type: 'background', count: 1 })
  return {
    prompt(text) {
      context.write(text)
      context.emit({ type: 'turn-ended', outcome: 'completed' })
    },
    receive(text) {
      context.emit({ type: 'saying', delta: `${text}\n` })
      context.emit({ type: 'said', text })
    },
    interrupt: nothing,
    setMode: nothing,
    setModel: nothing,
  }
}

/** Any command: prompts go to its stdin, and each line that it prints is shown as it is. */
export function createProcessAdapter({
  args,
  ...program
}: Pick<AgentDefinition, 'id' | 'name' | 'command'> & { args: string[] }): AgentDefinition {
  return { ...program, conversational: false, format: plainText, launch: () => ({ args }), createDriver }
}
