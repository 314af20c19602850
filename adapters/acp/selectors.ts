import type { ModelChoice } from '#core/session/session.ts'
import type { ConfigOptions } from './messages.ts'
import type { SessionReply } from './replies.ts'

/** Copilot's ids are addresses that end in the name. */
const PLANS = /(?:^|#)(?:plan|architect)/i
/** Modes in which agents stop asking, so that the policy would no longer see their steps. */
const SKIPS_ASKING = /auto|yolo|bypass|accept|full|dont/i

/** A session's mode or model, whichever of the protocol's two ways the agent offers it in. */
export interface Selector {
  current: string
  choices: ModelChoice[]
  /** Present when it is a config option. */
  configId?: string
}

export function configSelector(options: ConfigOptions, what: 'mode' | 'model'): Selector | undefined {
  const option = options.find(({ category, id }) => (category ?? id) === what)
  if (!option) return undefined
  const choices = option.options.map(({ value, name, description }) => ({
    id: value,
    name: name ?? value,
    description,
  }))
  return { current: option.currentValue, choices, configId: option.id }
}

export function selectorsIn({
  configOptions,
  modes,
  models,
}: SessionReply): Record<'mode' | 'model', Selector | undefined> {
  const mode = modes && {
    current: modes.currentModeId,
    choices: modes.availableModes.map(({ id, name }) => ({ id, name: name ?? id })),
  }
  const model = models && {
    current: models.currentModelId,
    choices: models.availableModels.map(({ modelId: id, name, description }) => ({
      id,
      name: name ?? id,
      description,
    })),
  }
  return { mode: configSelector(configOptions, 'mode') ?? mode, model: configSelector(configOptions, 'model') ?? model }
}

export const isPlanMode = (id: string) => PLANS.test(id)

/** The agent's plan mode for ours. For any other it stays in a mode that asks, because the policy gives the answers. */
export function agentMode({ current, choices }: Selector, planning: boolean): string | undefined {
  const ids = choices.map(({ id }) => id)
  const asking = [current, ...ids].filter((id) => !isPlanMode(id) && !SKIPS_ASKING.test(id))
  return (planning ? ids.find(isPlanMode) : undefined) ?? asking[0]
}
