import type { DriverEvent } from '#adapters/definition.ts'
import { addUsage } from '#core/session/session.ts'
import type { Meters } from '../agents/accounts/meters.ts'
import type { Models } from '../agents/models.ts'
import type { Forks } from './forks.ts'
import type { SessionData } from './session-data.ts'
import { spendingNow } from './spending.ts'

const FACTS = [
  'identified',
  'reached',
  'models',
  'model-in-use',
  'cleared',
  'commands',
  'live',
  'usage',
  'limits',
  'context',
  'planning',
  'tool-started',
  'tool-ended',
] as const

/** What an agent says of itself. It is only kept, and moves no turn along. */
type Fact = Extract<DriverEvent, { type: (typeof FACTS)[number] }>

export const isFact = (event: DriverEvent): event is Fact => FACTS.some((type) => type === event.type)

export interface FactNeeds {
  models: Models
  meters: Meters
  forks: Forks
}

function countUsage(data: SessionData, { usage, byModel, calls }: Fact & { type: 'usage' }): void {
  const session = data.view()
  data.update({ usage: addUsage(session.usage, usage) })
  const model = session.model || session.live?.defaultModel
  const used = (byModel ?? [usage]).map((part) => ({ model, ...part }))
  data.write(spendingNow(session, used, calls))
}

export function keepFact(data: SessionData, { models, meters, forks }: FactNeeds, event: Fact): void {
  const { id: session, agent, account, folder, model, usage, nativeId } = data.record()
  switch (event.type) {
    case 'identified':
      if (nativeId === null) void forks.endBorrowing(session)
      if (event.nativeId !== nativeId) data.update({ nativeId: event.nativeId })
      break
    case 'reached':
      void forks.reach(session, event.nativeId, event.at)
      break
    case 'models':
      models.remember(agent, event.models)
      break
    case 'model-in-use':
      if (model !== null) break
      // A project's own settings can name another default than the user's, so the session keeps its own too.
      data.setLive({ defaultModel: event.model })
      models.rememberDefault(agent, event.model)
      break
    case 'cleared':
      void forks.endBorrowing(session)
      data.update({ nativeId: null, usage: { ...usage, context: undefined } })
      break
    case 'commands':
      data.write({ op: 'slash-commands', agent, folder, commands: event.commands })
      break
    case 'live':
      data.setLive(event.facts)
      break
    case 'usage':
      countUsage(data, event)
      break
    case 'limits':
      meters.report(agent, account, event.windows)
      break
    case 'context':
      data.update({ usage: { ...usage, context: { used: event.used, size: event.size } } })
      break
    case 'planning':
      data.update({ mode: 'plan' })
      break
    case 'tool-started':
    case 'tool-ended':
      data.setActivity(event.type === 'tool-started' ? event.tool : undefined)
  }
}
