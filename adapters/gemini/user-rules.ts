import { parse } from 'smol-toml'
import { z } from 'zod'
import type { Machine } from '../definition.ts'
import { listOf } from '../lenient.ts'
import type { GeminiSettings } from './settings.ts'

export const SHELL_TOOL = 'run_shell_command'

const oneOrMore = z.union([z.string().transform((one) => [one]), z.array(z.string())])

/** Strict, because Gemini ignores a whole file for one bad rule, and these are copied into Signalbox's file. */
const writtenRule = z.object({
  toolName: oneOrMore.pipe(z.array(z.string().min(1)).min(1)),
  decision: z.enum(['allow', 'ask_user', 'deny']),
  priority: z.int().min(0).max(999),
  mcpName: z.string().min(1).optional(),
  subagent: z.string().min(1).optional(),
  argsPattern: z.string().optional(),
  commandPrefix: oneOrMore.optional(),
  commandRegex: z.string().optional(),
  modes: z.array(z.enum(['default', 'autoEdit', 'yolo', 'plan'])).optional(),
  interactive: z.boolean().optional(),
  toolAnnotations: z.record(z.string(), z.unknown()).optional(),
  denyMessage: z.string().optional(),
})
/** A rule of Gemini's policy engine. The first that matches a call decides. */
export type Rule = z.infer<typeof writtenRule>

const policyFile = z.object({ rule: listOf(writtenRule) })

/** Gemini skips a file that is not TOML, and says so itself. */
function rulesIn(text: string): Rule[] {
  try {
    return policyFile.parse(parse(text)).rule
  } catch {
    return []
  }
}

async function readPolicies(paths: string[], machine: Machine): Promise<Rule[]> {
  const rules: Rule[] = []
  for (const path of paths) {
    const files = path.endsWith('.toml') ? [path] : (await machine.list(path)).map((name) => `${path}/${name}`)
    for (const file of files.filter((name) => name.endsWith('.toml'))) {
      rules.push(...rulesIn((await machine.readText(file)) ?? ''))
    }
  }
  return rules
}

/** For an entry such as `read_file`, or `run_shell_command(git status)`. */
function toolRule(entry: string, decision: Rule['decision'], priority: number): Rule {
  const [, name = entry, prefix] = /^([\w-]+)\((.*)\)$/.exec(entry) ?? []
  const tool = name === 'ShellTool' ? SHELL_TOOL : name
  return { toolName: [tool], decision, priority, ...(prefix && tool === SHELL_TOOL && { commandPrefix: [prefix] }) }
}

/** The rules that Gemini makes of its settings, with the priorities that it gives them. */
function rulesOfSettings(settings: GeminiSettings): Rule[] {
  const serverRule = (mcpName: string, decision: Rule['decision'], priority: number): Rule => ({
    toolName: ['*'],
    mcpName,
    decision,
    priority,
  })
  const allowed = settings.allowedTools.map((entry) => toolRule(entry, 'allow', 300))
  const allowsOnlySomeCommands = allowed.some(({ commandPrefix }) => commandPrefix !== undefined)
  const rules = [
    ...settings.excludedServers.map((server) => serverRule(server, 'deny', 900)),
    ...settings.excludedTools.map((entry) => toolRule(entry, 'deny', 400)),
    ...settings.confirmedTools.map((entry) => toolRule(entry, 'ask_user', 350)),
    ...allowed,
    ...(allowsOnlySomeCommands ? [toolRule(SHELL_TOOL, 'deny', 290)] : []),
    ...(settings.coreTools ?? []).map((entry) => toolRule(entry, 'allow', 250)),
    ...(settings.coreTools ? [toolRule('*', 'deny', 240)] : []),
    ...settings.trustedServers.map((server) => serverRule(server, 'allow', 200)),
    ...settings.allowedServers.map((server) => serverRule(server, 'allow', 100)),
  ]
  return rules.filter((rule) => writtenRule.safeParse(rule).success)
}

/** Every rule of the user's, in the order in which Gemini would try them. */
export async function readUserRules(settings: GeminiSettings, machine: Machine): Promise<Rule[]> {
  const ofExtensions = await readPolicies(
    settings.extensions.map((extension) => `${extension}/policies`),
    machine,
  )
  const tiers = [
    await readPolicies(settings.adminPolicyPaths, machine),
    [...(await readPolicies(settings.policyPaths, machine)), ...rulesOfSettings(settings)],
    // An extension cannot allow anything.
    ofExtensions.filter(({ decision }) => decision !== 'allow'),
  ]
  return tiers.flatMap((rules) => rules.toSorted((one, other) => other.priority - one.priority))
}
