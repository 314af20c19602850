import { BoundedMap } from '#core/bounded-map.ts'
import type { BackgroundTask } from '#core/session/live.ts'
import { oneLine } from '#core/text.ts'
import type { DriverContext } from '../definition.ts'
import { type ToolItem, toolNameOf } from './items.ts'
import { scriptOf } from './script.ts'
import { THREADS } from './usage.ts'

/** More steps than this without a result will never get one. */
export const RUNNING_STEPS = 1000
/** A task is listed on one line. */
const TITLE_CHARS = 200

interface Step {
  threadId: string
  tool: ToolItem
  /** A command that goes on after its turn, such as a server. */
  lingers: boolean
}

export interface Activity {
  /** The id of each running turn, by its thread. */
  turns: ReadonlyMap<string, string>
  stepsOf(threadId: string | undefined): ToolItem[]
  step(id: string): Step | undefined
  nameSubagent(threadId: string, title: string): void
  startTurn(threadId: string, turnId: string): void
  /** Unless the turn was stopped, its running commands go on as background tasks. */
  endTurn(threadId: string, wasStopped: boolean): void
  startStep(threadId: string, tool: ToolItem): void
  endStep(id: string): void
}

/** What Codex is doing now, in the main thread and in its subagents'. It reports tools and background work. */
export function createActivity(emit: DriverContext['emit'], isMain: (threadId: string) => boolean): Activity {
  const turns = new BoundedMap<string, string>(THREADS)
  const steps = new BoundedMap<string, Step>(RUNNING_STEPS)
  const titles = new BoundedMap<string, string>(THREADS)
  let listed: BackgroundTask[] = []

  function listTasks(): BackgroundTask[] {
    const subagents = [...turns.keys()]
      .filter((threadId) => !isMain(threadId))
      .map((id): BackgroundTask => ({ id, kind: 'subagent', title: titles.get(id) ?? 'Subagent' }))
    const commands = [...steps.values()].flatMap(({ tool, lingers }): BackgroundTask[] => {
      if (!lingers || tool.type !== 'commandExecution') return []
      const title = oneLine(scriptOf(tool.command), TITLE_CHARS)
      return [{ id: tool.id, kind: 'command', title }]
    })
    return [...subagents, ...commands]
  }

  function reportTasks(): void {
    const before = listed
    listed = listTasks()
    const countChanged = listed.length !== before.length
    if (countChanged || listed.some(({ id }, index) => id !== before[index]?.id)) {
      emit({ type: 'live', facts: { tasks: listed } })
    }
    if (countChanged) emit({ type: 'background', count: listed.length })
  }

  function reportStep(type: 'tool-started' | 'tool-ended', { threadId, tool, lingers }: Step): void {
    if (isMain(threadId) && !lingers) emit({ type, tool: toolNameOf(tool) })
  }

  return {
    turns,

    stepsOf: (threadId: string | undefined) =>
      [...steps.values()].filter((step) => step.threadId === threadId).map(({ tool }) => tool),

    step: (id: string) => steps.get(id),

    nameSubagent(threadId: string, title: string): void {
      titles.set(threadId, oneLine(title, TITLE_CHARS))
      if (turns.has(threadId)) emit({ type: 'live', facts: { tasks: listTasks() } })
    },

    startTurn(threadId: string, turnId: string): void {
      turns.set(threadId, turnId)
      reportTasks()
    },

    endTurn(threadId: string, wasStopped: boolean): void {
      turns.delete(threadId)
      for (const [id, step] of steps) {
        if (step.threadId !== threadId) continue
        reportStep('tool-ended', step)
        if (step.tool.type === 'commandExecution' && !wasStopped) step.lingers = true
        else steps.delete(id)
      }
      reportTasks()
    },

    startStep(threadId: string, tool: ToolItem): void {
      const step = { threadId, tool, lingers: false }
      if (!steps.has(tool.id)) reportStep('tool-started', step)
      steps.set(tool.id, step)
    },

    endStep(id: string): void {
      const step = steps.get(id)
      steps.delete(id)
      if (step) reportStep('tool-ended', step)
      reportTasks()
    },
  }
}
