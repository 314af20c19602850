import { z } from 'zod'
import { anything, listOf, maybe, maybeFlag, maybeText } from '../lenient.ts'

/** What the user's own Codex configuration restricts. */
export interface UserConfig {
  /** The permission profile that they chose, unless it lifts every limit. */
  profile?: string
  isReadOnly: boolean
  /** They set limits of their own, so going past the sandbox needs a person in every mode. */
  isConfined: boolean
  allowsNetwork: boolean
  /** The rest of their `sandbox_workspace_write`, as a turn's `sandboxPolicy` names it. */
  workspace: { writableRoots?: string[]; excludeSlashTmp?: boolean; excludeTmpdirEnvVar?: boolean }
  /** Whether their own hooks are switched off. Signalbox switches hooks on, for its own. */
  hasHooksOff: boolean
  /** `disabled`, or whatever the agent's arguments in Signalbox's settings choose. */
  webSearch?: string
  asksAboutTool(server: string, tool: string): boolean
}

const server = z.object({
  default_tools_approval_mode: maybeText,
  tools: maybe(z.record(z.string(), maybe(z.object({ approval_mode: maybeText })))),
})

const layer = z.object({
  name: z.object({ type: z.string() }),
  disabledReason: maybeText,
  config: z.object({ web_search: maybeText, features: maybe(z.object({ hooks: maybeFlag })) }),
})

const configReply = z.object({
  config: z.object({
    default_permissions: maybeText,
    sandbox_mode: maybeText,
    approval_policy: anything,
    web_search: maybeText,
    sandbox_workspace_write: maybe(
      z.object({
        writable_roots: maybe(z.array(z.string())),
        network_access: maybeFlag,
        exclude_slash_tmp: maybeFlag,
        exclude_tmpdir_env_var: maybeFlag,
      }),
    ),
    mcp_servers: maybe(z.record(z.string(), maybe(server))),
  }),
  /** The one that wins comes first. */
  layers: listOf(layer),
})

const refusesToLeaveSandbox = z.union([
  z.literal('never'),
  z.object({ granular: z.object({ sandbox_approval: z.literal(false) }) }),
])

/** Reads the reply to `config/read`. */
export function readUserConfig(reply: unknown): UserConfig | undefined {
  const { config, layers = [] } = configReply.safeParse(reply).data ?? {}
  if (!config) return undefined
  const limits = config.default_permissions ?? config.sandbox_mode
  const isUnlimited = limits?.endsWith('danger-full-access') ?? false
  const workspace = config.sandbox_workspace_write
  const hasLimits =
    limits !== undefined || workspace !== undefined || refusesToLeaveSandbox.safeParse(config.approval_policy).success

  const active = layers.filter(({ disabledReason }) => disabledReason === undefined)
  const ofArguments = active.find(({ name }) => name.type === 'sessionFlags')
  const hookSwitches = active.filter((each) => each !== ofArguments).map(({ config }) => config.features?.hooks)

  return {
    profile: isUnlimited ? undefined : config.default_permissions,
    isReadOnly: config.sandbox_mode === 'read-only',
    isConfined: hasLimits && !isUnlimited,
    allowsNetwork: workspace?.network_access === true,
    workspace: {
      writableRoots: workspace?.writable_roots,
      excludeSlashTmp: workspace?.exclude_slash_tmp,
      excludeTmpdirEnvVar: workspace?.exclude_tmpdir_env_var,
    },
    hasHooksOff: hookSwitches.find((isOn) => isOn !== undefined) === false,
    webSearch: config.web_search === 'disabled' ? 'disabled' : ofArguments?.config.web_search,
    asksAboutTool(name, tool) {
      const own = config.mcp_servers?.[name]
      return (own?.tools?.[tool]?.approval_mode ?? own?.default_tools_approval_mode) === 'prompt'
    },
  }
}
