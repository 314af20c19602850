import type { CommandView } from '#core/contract/artifacts.ts'
import { outcomeOf } from '#core/transcript/describe.ts'
import type { StepItem } from '#core/transcript/item.ts'
import type { Tone } from '../../ui/dot.tsx'

export interface ActionStatus {
  label: string
  tone: Tone
}

/** `asking` and `command` come from live processes, which alone can say that something waits or runs. */
export function statusOf(step: StepItem, asking: boolean, command: CommandView | undefined): ActionStatus {
  const stage = step.artifact?.stage
  switch (step.state) {
    case 'running':
      if (asking) return { label: 'needs you', tone: 'waiting' }
      if (stage === 'streaming') return { label: 'streaming', tone: 'working' }
      return stage === 'started' ? { label: 'running', tone: 'working' } : { label: 'waiting', tone: 'idle' }
    case 'interrupted':
      if (stage === 'started') return { label: 'outcome unknown', tone: 'waiting' }
      return { label: stage === 'stopped' ? 'stopped' : 'not run', tone: 'idle' }
    case 'denied':
      return { label: outcomeOf(step) ?? 'denied', tone: 'bad' }
    case 'failed': {
      const how = outcomeOf(step)
      return { label: how === 'failed' ? how : `failed · ${how}`, tone: 'bad' }
    }
    case 'done':
      if (stage !== 'serving') return { label: 'done', tone: 'ok' }
      if (command?.crash) return { label: `failed · exit ${command.crash.code}`, tone: 'bad' }
      return command?.running ? { label: 'running', tone: 'working' } : { label: 'no longer running', tone: 'idle' }
  }
}
