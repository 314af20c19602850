import type { PermissionRequest, Subject } from '#core/policy/request.ts'
import { readPlainLine } from '#core/shell/plain-line.ts'
import type { Call } from '../acp/calls.ts'
import type { Finding } from '../acp/protections.ts'
import { geminiToolName, toolInputOf } from './tool-input.ts'
import type { Rule } from './user-rules.ts'

/** Gemini asks before it changes one of these, even in its own mode that never asks. */
const BUILD_FILE = new RegExp(
  `(?:^|[\\\\/])(?:${[
    'BUILD|WORKSPACE|\\.(?:bazel|blaze)rc|(?:M|m|GNUm)akefile|CMakeLists\\.txt',
    'package(?:-lock)?\\.json|pnpm-lock\\.yaml|yarn\\.lock|bun\\.lockb',
    'setup\\.(?:py|cfg)|pyproject\\.toml|go\\.(?:mod|sum)|Cargo\\.(?:toml|lock)',
    'pom\\.xml|(?:build|settings)\\.gradle(?:\\.kts)?|(?:Docker|Container)file(?:\\.[^\\\\/]*)?',
    '[^\\\\/]+\\.(?:bzl|bazel|bzlmod|mk|cmake)',
  ].join('|')})$`,
)

const ASKS: Finding = { insisted: true, concern: 'Your Gemini settings say to ask about this.' }
const MAY_FORBID: Finding = { insisted: true, concern: 'Your Gemini settings may forbid a part of this command.' }
const CHANGES_BUILD: Finding = { insisted: true, concern: 'Gemini always asks before it changes a build file.' }

/** `undefined` where Signalbox cannot tell, because Gemini has not sent what the rule looks at. */
type Match = boolean | undefined

function matchesTool({ toolName, mcpName }: Rule, call: Call): boolean {
  const tool = geminiToolName(call)
  if (mcpName !== undefined && (!call.mcp || (mcpName !== '*' && mcpName !== call.mcp.server_name))) return false
  return toolName.some((name) => {
    if (name.endsWith('*')) return tool.startsWith(name.slice(0, -1))
    return name === tool || (mcpName !== undefined && name === call.mcp?.tool_name)
  })
}

function matchesInput({ commandPrefix, commandRegex, argsPattern }: Rule, input: Record<string, string>): Match {
  const { command } = input
  if (commandPrefix) return commandPrefix.some((prefix) => `${command} `.replace(/\s+/g, ' ').startsWith(`${prefix} `))
  const pattern = commandRegex ? `"command":"(?:${commandRegex})` : argsPattern
  if (!pattern) return true
  if (Object.keys(input).length === 0) return undefined
  try {
    return new RegExp(pattern).test(JSON.stringify(input))
  } catch {
    return undefined
  }
}

function decisionFor(rules: Rule[], call: Call, input: Record<string, string>): Rule['decision'] | undefined {
  for (const rule of rules) {
    const isActive =
      rule.interactive !== false && !rule.subagent && (!rule.modes?.length || rule.modes.includes('default'))
    if (!isActive || !matchesTool(rule, call)) continue
    const matches = matchesInput(rule, input)
    const isCertain = matches === true && !rule.toolAnnotations
    // In doubt a question is asked. A denial would have come from Gemini itself.
    if (isCertain || (matches !== false && rule.decision === 'ask_user')) return rule.decision
  }
  return undefined
}

/** Gemini skips its policy for a command that it finds suspect, and asks at once. So denials are checked here too. */
function reviewCommand(rules: Rule[], call: Call, { command, cwd = '/' }: Subject & { kind: 'command' }): Finding {
  const plainParts = readPlainLine(command, { cwd, home: '~' })?.map(({ words }) => words.join(' '))
  const parts = plainParts ?? command.split(/[;&|\n`()]/).map((part) => part.trim())
  const decisions = [command, ...parts.filter(Boolean)].map((part) => decisionFor(rules, call, { command: part }))
  if (decisions[0] === 'deny' || (plainParts && decisions.includes('deny'))) {
    return { forbidden: 'Your Gemini settings forbid this command.' }
  }
  if (decisions.includes('deny')) return MAY_FORBID
  return decisions.includes('ask_user') ? ASKS : {}
}

/** What the user's rules, and Gemini's own, would have made of a call. */
export function reviewByRules(rules: Rule[], call: Call, { subject }: PermissionRequest): Finding {
  if (subject.kind === 'command') return reviewCommand(rules, call, subject)
  if (subject.kind === 'edit' && subject.changes.some(({ path }) => BUILD_FILE.test(path))) return CHANGES_BUILD
  const input = toolInputOf(call, subject)
  // The model may have named a file by its whole path, or from the project.
  const inputs = [
    input,
    ...(input.file_path ? [{ ...input, file_path: call.title.replace(/^Writing to |: .*/s, '') }] : []),
  ]
  return inputs.some((each) => decisionFor(rules, call, each) === 'ask_user') ? ASKS : {}
}
