import { headlineOf } from '#core/forge/pull-request.ts'
import type { BatchView, WorkstreamState, WorkstreamView } from '#core/workstreams/view.ts'
import type { Tone } from '../../ui/dot.tsx'

const STATES: Record<WorkstreamState, { tone: Tone; words: string }> = {
  queued: { tone: 'idle', words: 'queued' },
  held: { tone: 'idle', words: 'held back' },
  preparing: { tone: 'working', words: 'preparing' },
  working: { tone: 'working', words: 'working' },
  open: { tone: 'idle', words: 'not merged' },
  updating: { tone: 'working', words: 'updating' },
  review: { tone: 'waiting', words: 'to review' },
  merging: { tone: 'working', words: 'merging' },
  waiting: { tone: 'waiting', words: 'blocked' },
  published: { tone: 'idle', words: 'pull request' },
  merged: { tone: 'ok', words: 'merged' },
  failed: { tone: 'bad', words: 'failed' },
  stopped: { tone: 'idle', words: 'stopped' },
  interrupted: { tone: 'waiting', words: 'interrupted' },
}

export function describeWork({ state, asking, pullRequest }: WorkstreamView): { tone: Tone; words: string } {
  if (asking !== undefined) return { tone: 'waiting', words: 'needs you' }
  return state === 'published' && pullRequest ? headlineOf(pullRequest) : STATES[state]
}

export function progressOf({ workstreams }: BatchView): string {
  return `${workstreams.filter(({ state }) => state === 'merged').length} of ${workstreams.length} merged`
}
