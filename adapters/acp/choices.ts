import type { Mode } from '#core/policy/request.ts'
import type { DriverContext, RunOptions } from '../definition.ts'
import type { Opened } from './handshake.ts'
import type { Link } from './link.ts'
import type { ConfigOptions } from './messages.ts'
import { readSession } from './replies.ts'
import { agentMode, configSelector, isPlanMode, type Selector, selectorsIn } from './selectors.ts'

/** A switch is instant, and a prompt waits for it. */
const SWITCH_DEADLINE_MS = 10_000

type What = 'mode' | 'model'

/** Keeps the agent's mode and model at what the user chose. */
export function createChoices(link: Link, emit: DriverContext['emit'], options: RunOptions) {
  let { mode, model } = options
  let selectors: Partial<Record<What, Selector>> = {}
  let sessionId = ''
  let defaultModel: string | undefined
  let switching = false
  /** The mode is set back at most once for each prompt, so that an agent which insists cannot cause an endless loop. */
  let mayCorrect = false
  let applied = Promise.resolve()
  const refused: Partial<Record<What, string>> = {}

  function send(what: What, { configId }: Selector, value: string) {
    if (configId) return link.request('session/set_config_option', { sessionId, configId, value }, SWITCH_DEADLINE_MS)
    return what === 'mode'
      ? link.request('session/set_mode', { sessionId, modeId: value }, SWITCH_DEADLINE_MS)
      : link.request('session/set_model', { sessionId, modelId: value }, SWITCH_DEADLINE_MS)
  }

  async function select(what: What, value: string | undefined): Promise<void> {
    const selector = selectors[what]
    if (!selector || value === undefined || value === selector.current || value === refused[what]) return
    switching = true
    const reply = await send(what, selector, value)
    refused[what] = reply.ok ? undefined : value
    if (reply.ok) {
      selectors[what] = { ...selector, current: value }
      followOptions(readSession(reply.value).configOptions)
    } else emit({ type: 'notice', level: 'warning', text: `The agent did not change its ${what}. ${reply.error}` })
    switching = false
  }

  /** Resolves when the agent has answered. Switches go one at a time, so that the last choice wins. */
  function apply(): Promise<void> {
    applied = applied.then(async () => {
      // An agent's own way of planning waits for a person and ends in prose. A single call is kept read-only by the policy.
      const planning = mode === 'plan' && !options.outputSchema
      await select('mode', selectors.mode && agentMode(selectors.mode, planning))
      await select('model', model ?? defaultModel)
    })
    return applied
  }

  function followMode(current: string): void {
    if (!selectors.mode || selectors.mode.current === current) return
    selectors.mode = { ...selectors.mode, current }
    if (switching) return
    if (isPlanMode(current) && mode !== 'plan') {
      mode = 'plan'
      emit({ type: 'planning' })
    } else if (mayCorrect) {
      mayCorrect = false
      void apply()
    }
  }

  function followOptions(configOptions: ConfigOptions): void {
    const models = configSelector(configOptions, 'model')
    if (models) {
      selectors.model = models
      emit({ type: 'models', models: models.choices })
    }
    const modes = configSelector(configOptions, 'mode')
    if (modes) followMode(modes.current)
  }

  return {
    followMode,
    followOptions,

    adopt({ id, reply }: Opened): void {
      sessionId = id
      selectors = selectorsIn(reply)
      defaultModel = selectors.model?.current
      if (selectors.model) emit({ type: 'models', models: selectors.model.choices })
      if (defaultModel) emit({ type: 'model-in-use', model: defaultModel })
    },

    beforePrompt(): Promise<void> {
      mayCorrect = true
      return apply()
    },

    setMode(chosen: Mode): void {
      mode = chosen
      refused.mode = undefined
      void apply()
    },

    setModel(chosen: string | undefined): void {
      model = chosen
      refused.model = undefined
      void apply()
    },
  }
}
