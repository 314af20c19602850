import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import type { PlanEntry } from '@agentclientprotocol/sdk'
import { SCENES, type SceneName, TASKS } from './script.ts'
import type { Stage } from './stage.ts'
import type { Step } from './step.ts'
import { useTool } from './tools.ts'

/** Where nobody watches, `--unpaced` leaves out the pauses. */
const PACE = process.argv.includes('--unpaced') ? 0 : 1
/** Slow enough to follow, and quick enough that the whole script takes about six seconds. */
const WORD_MS = 22 * PACE
const STEP_MS = 140 * PACE

async function stream(kind: 'agent_message_chunk' | 'agent_thought_chunk', text: string, stage: Stage): Promise<void> {
  const messageId = randomUUID()
  for (const word of text.split(/(?<= )(?! )/)) {
    await stage.show({ sessionUpdate: kind, messageId, content: { type: 'text', text: word } })
    await sleep(WORD_MS, undefined, { signal: stage.signal })
  }
}

function planAt(finished: number): PlanEntry[] {
  function statusOf(index: number): PlanEntry['status'] {
    if (index < finished) return 'completed'
    return index === finished ? 'in_progress' : 'pending'
  }
  return TASKS.map((content, index) => ({
    content,
    priority: 'medium',
    status: statusOf(index),
  }))
}

/** Gives the scene that the step leads to, if it leads to one. */
async function play(step: Step<SceneName>, stage: Stage): Promise<SceneName | undefined> {
  switch (step.do) {
    case 'say':
    case 'think':
      await stream(step.do === 'say' ? 'agent_message_chunk' : 'agent_thought_chunk', step.text, stage)
      return undefined
    case 'plan':
      await stage.show({ sessionUpdate: 'plan', entries: planAt(step.finished) })
      return undefined
    case 'go':
      return step.to
    default: {
      const outcome = await useTool(step, stage)
      return step.if?.[outcome]
    }
  }
}

export async function perform(scene: SceneName, stage: Stage): Promise<void> {
  for (const step of SCENES[scene]) {
    await sleep(STEP_MS, undefined, { signal: stage.signal })
    const next = await play(step, stage)
    if (next) return perform(next, stage)
  }
}
