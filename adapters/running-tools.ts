import { BoundedMap } from '#core/bounded-map.ts'
import type { DriverContext } from './definition.ts'

/** More tools than this without a result will never get one. */
const RUNNING_TOOLS = 1000

/** Reports each tool call's start once, and gives every start its end. */
export function createRunningTools(emit: DriverContext['emit']) {
  const tools = new BoundedMap<string, string>(RUNNING_TOOLS)

  /** Returns the tool's name, if the call was running. */
  function end(id: string): string | undefined {
    const tool = tools.get(id)
    tools.delete(id)
    if (tool !== undefined) emit({ type: 'tool-ended', tool })
    return tool
  }

  return {
    end,

    start(id: string, tool: string): void {
      if (tools.has(id)) return
      tools.set(id, tool)
      emit({ type: 'tool-started', tool })
    },

    /** For a turn that is over, perhaps cut short. */
    endAll(): void {
      for (const id of tools.keys()) end(id)
    },
  }
}
