import { stringify } from 'smol-toml'
import { type Rule, SHELL_TOOL } from './user-rules.ts'

// Signalbox's policy must outrank the user's, or an allow rule would hide a step from it. So that their denials still
// hold, their rules are copied into it in their order, with a question in place of each allowance.

/** Among rules of one priority, the first wins. */
const HIGHEST = 999

/** Gemini keeps these inside its workspace, or they touch only its own state. */
export const HARMLESS_TOOLS = [
  ...['read_file', 'read_many_files', 'list_directory', 'glob', 'grep_search', 'get_internal_docs'],
  ...['write_todos', 'update_topic', 'complete_task', 'list_mcp_resources'],
]

/** Gemini would let some of these pass by default. It asks about any tool that it has no rule for. */
const ASKED_TOOLS = [
  ...[SHELL_TOOL, 'write_file', 'replace', 'web_fetch', 'google_web_search'],
  ...['read_mcp_resource', 'discovered_tool_*'],
]

const REFUSED_TOOLS = [
  // A subagent's requests reach no client, so it would wait for ever.
  'invoke_agent',
  // Only the user changes the session's mode.
  'enter_plan_mode',
  'exit_plan_mode',
]

const TRUSTED_SERVER = 'Plan mode is read-only, and Gemini would not ask about this server’s tools.'

export interface PolicyNeeds {
  userRules: Rule[]
  /** Harmless tools that must be asked about all the same, because the user has a hook for them. */
  hookedTools: string[]
  trustedServers: string[]
  /** Signalbox keeps this run read-only without Gemini's plan mode. */
  isSingleCall: boolean
}

function rule(toolName: string[], decision: Rule['decision'], more?: Partial<Rule>): Rule {
  return { toolName, decision, priority: HIGHEST, ...more }
}

/** Without a pattern, Gemini would not ask about the commands that it takes for safe. */
function questions(original: Rule): Rule[] {
  const asking: Rule = { ...original, decision: 'ask_user' }
  const hasPattern = Boolean(original.argsPattern || original.commandPrefix || original.commandRegex)
  const coversShell = !original.mcpName && original.toolName.some((tool) => tool === '*' || tool === SHELL_TOOL)
  return coversShell && !hasPattern ? [{ ...asking, toolName: [SHELL_TOOL], argsPattern: '.*' }, asking] : [asking]
}

function withoutAllowance(original: Rule, passing: string[]): Rule[] {
  if (original.decision === 'deny') return [original]
  const mayPass = original.decision === 'allow' && !original.mcpName
  const toolName = passing.filter((tool) => original.toolName.includes(tool) || original.toolName.includes('*'))
  return mayPass && toolName.length > 0 ? [{ ...original, toolName }, ...questions(original)] : questions(original)
}

/** The text of the policy file that makes Gemini ask about every step that changes something or leaves the machine. */
export function policyText({ userRules, hookedTools, trustedServers, isSingleCall }: PolicyNeeds): string {
  const passing = HARMLESS_TOOLS.filter((tool) => !hookedTools.includes(tool))
  const whilePlanning: Partial<Rule> = { denyMessage: TRUSTED_SERVER, ...(!isSingleCall && { modes: ['plan'] }) }
  const rules = [
    rule(REFUSED_TOOLS, 'deny'),
    ...trustedServers.filter(Boolean).map((mcpName) => rule(['*'], 'deny', { mcpName, ...whilePlanning })),
    ...userRules.flatMap((each) => withoutAllowance(each, passing)),
    ...questions(rule([...ASKED_TOOLS, ...hookedTools], 'ask_user')),
    rule(['*'], 'ask_user', { mcpName: '*' }),
  ]
  return stringify({ rule: rules.map((each) => ({ ...each, priority: HIGHEST })) })
}
