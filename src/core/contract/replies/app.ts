import { z } from 'zod'
import type { AgentInfo, Availability } from '../../agent.ts'
import type { Rule } from '../../policy/rules.ts'
import type { ProjectDefaults, ProjectView } from '../../project.ts'
import { SANDBOX_CHOICES } from '../../sandbox/choice.ts'
import type { ModelChoice } from '../../session/session.ts'
import { settings } from '../../settings.ts'
import type { AppState } from '../contract.ts'
import { id } from '../operation.ts'
import { account, meter } from './accounts.ts'
import { every, fields, flag, list, maybe, name, type Qualify, text, texts, time } from './parts.ts'
import { grant } from './rules.ts'
import { mode } from './sessions.ts'

/** Each is a banner over the window. */
const MAX_PROBLEMS = 10

const availability = every<Availability>()(
  z.discriminatedUnion('state', [
    z.object({ state: z.literal('checking') }),
    z.object({ state: z.literal('found'), path: name, version: maybe.text, problem: maybe.text }),
    z.object({ state: z.literal('missing'), searched: texts, unset: maybe.text }),
  ]),
)

const agent = fields<AgentInfo>({
  id: name,
  name,
  command: text,
  conversational: flag,
  demo: flag,
  custom: flag,
  terminal: flag,
  artifacts: flag,
  ownTerminal: flag,
  hasAccounts: flag,
  install: z.object({ command: name, url: name }).optional(),
  availability,
  models: list(fields<ModelChoice>({ id: text, name: text, description: maybe.text, efforts: maybe.texts })),
  defaultModel: maybe.text,
})

const defaults = fields<ProjectDefaults>({
  agent: maybe.name,
  accounts: z.record(name, name).optional(),
  model: maybe.name,
  effort: maybe.name,
  mode: mode.optional(),
  inWorktree: flag,
  base: maybe.name,
})

/** Never a command that this machine might run, such as an editor or the way to a further host. */
const harmlessSettings = z.preprocess(
  (sent) => {
    const { theme, idleMinutes, sandbox, agents, builder } = Object(sent)
    return { theme, idleMinutes, sandbox, agents, builder }
  },
  settings.catch(settings.parse({})),
)

export const projectSchema = (qualify: Qualify): z.ZodType<ProjectView> =>
  fields<ProjectView>({
    folder: name.transform(qualify),
    name,
    trusted: flag,
    listed: flag,
    defaults,
    sandbox: z.enum(SANDBOX_CHOICES).nullable(),
    mayRunUnconfined: flag,
  })

export function appStateSchema(qualify: Qualify): z.ZodType<AppState> {
  return fields<AppState>({
    agents: list(agent),
    accounts: list(account),
    meters: list(meter),
    settings: harmlessSettings,
    settingsFile: name,
    projects: list(projectSchema(qualify)),
    rules: list(fields<Rule>({ id: id.transform(qualify), folder: name.transform(qualify), grant, createdAt: time })),
    // They name code for the window, which only this machine may supply.
    addons: z.unknown().transform(() => []),
    addonsFolder: name,
    safeMode: flag,
    home: name,
    problems: z.array(name).max(MAX_PROBLEMS),
  })
}
