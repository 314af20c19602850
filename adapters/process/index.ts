import { plainText } from '#core/transcript/plain-text.ts'
import type { AgentDefinition, Driver, DriverHost } from '../definition.ts'

/** A plain command has no turns: it is at work for as long as it lives, and takes a line whenever one comes. */
function createDriver(host: DriverHost): Driver {
  const nothing = () => {}
  host.emit({ type: 'background', count: 1 })
  return {
    prompt(text) {
      host.write(text)
      host.emit({ type: 'turn-ended', outcome: 'completed' })
    },
    receive(text) {
      host.emit({ type: 'saying', delta: `${text}\n` })
      host.emit({ type: 'said', text })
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
