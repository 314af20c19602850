import { parse } from 'jsonc-parser'
import { z } from 'zod'
import type { Machine, RunOptions } from '../definition.ts'
import { listOf, maybe, maybeFlag, maybeNumber, maybeText } from '../lenient.ts'
import { fillIn, findExtensions } from './extensions.ts'

const names = maybe(z.array(z.string()))

const hook = z.object({ type: z.literal('command'), command: z.string(), name: maybeText, timeout: maybeNumber })
const hookGroup = z.object({ matcher: maybeText, hooks: listOf(hook) })

const settingsFile = z
  .object({
    policyPaths: names,
    adminPolicyPaths: names,
    tools: maybe(z.object({ core: names, allowed: names, exclude: names, confirmationRequired: names })),
    mcp: maybe(z.object({ allowed: names, excluded: names })),
    mcpServers: maybe(z.record(z.string(), maybe(z.object({ trust: maybeFlag })))),
    hooks: maybe(z.object({ BeforeTool: listOf(hookGroup) })),
    hooksConfig: maybe(z.object({ enabled: maybeFlag, disabled: names })),
  })
  .catch({})

export interface ToolHook {
  /** A pattern for the names of tools. Without one, it is for every tool. */
  matcher: string | undefined
  command: string
  timeoutMs: number | undefined
}

/** What Gemini's settings files and the user's arguments say about tools, merged as Gemini merges them. */
export interface GeminiSettings {
  /** The user's `.gemini` folder. */
  folder: string
  /** The folders of the extensions that are on. */
  extensions: string[]
  policyPaths: string[]
  adminPolicyPaths: string[]
  /** The only tools that there are, if it is set. */
  coreTools: string[] | undefined
  allowedTools: string[]
  excludedTools: string[]
  confirmedTools: string[]
  allowedServers: string[]
  excludedServers: string[]
  /** Gemini calls their tools without asking, whatever its policy says. */
  trustedServers: string[]
  hooks: ToolHook[]
}

const SYSTEM_FOLDERS = new Map([
  ['darwin', '/Library/Application Support/GeminiCli'],
  ['win32', 'C:/ProgramData/gemini-cli'],
])

export function geminiFolder(env: RunOptions['env']): string {
  return `${env.GEMINI_CLI_HOME || env.USERPROFILE || env.HOME}/.gemini`
}

/** The values of an option that can be repeated, or given as a list with commas. */
function optionValues(args: readonly string[], option: string): string[] {
  return args
    .flatMap((arg, index) => {
      if (arg.startsWith(`${option}=`)) return [arg.slice(option.length + 1)]
      return args[index - 1] === option ? [arg] : []
    })
    .flatMap((value) => value.split(',').map((part) => part.trim()))
}

async function readExtensionHooks(extension: string, machine: Machine): Promise<z.infer<typeof hookGroup>[]> {
  const text = await machine.readText(`${extension}/hooks/hooks.json`)
  const groups = settingsFile.parse(parse(text ?? '{}')).hooks?.BeforeTool ?? []
  return groups.map(({ matcher, hooks }) => ({
    matcher,
    hooks: hooks.map((each) => ({ ...each, command: fillIn(each.command, extension, machine.platform) })),
  }))
}

export async function readSettings(options: RunOptions, machine: Machine, isTrusted: boolean): Promise<GeminiSettings> {
  const { env, args = [] } = options
  const folder = geminiFolder(env)
  const systemFile =
    env.GEMINI_CLI_SYSTEM_SETTINGS_PATH || `${SYSTEM_FOLDERS.get(machine.platform) ?? '/etc/gemini-cli'}/settings.json`
  // Each outranks those before it.
  const paths = new Set([
    env.GEMINI_CLI_SYSTEM_DEFAULTS_PATH || systemFile.replace(/[^\\/]*$/, 'system-defaults.json'),
    `${folder}/settings.json`,
    ...(isTrusted ? [`${options.folder}/.gemini/settings.json`] : []),
    systemFile,
  ])
  const texts = await Promise.all([...paths].map(machine.readText))
  const files = texts.map((text) => settingsFile.parse(parse(text ?? '{}')))
  type File = (typeof files)[number]

  const last = <Value>(pick: (file: File) => Value | undefined) =>
    files.map(pick).findLast((value) => value !== undefined)
  const all = <Value>(pick: (file: File) => Value[] | undefined) => files.flatMap((file) => pick(file) ?? [])

  function locate(path: string): string {
    if (/^~(?:[\\/]|$)/.test(path)) return folder.replace(/\/\.gemini$/, '') + path.slice(1)
    return /^(?:[A-Za-z]:)?[\\/]/.test(path) ? path : `${options.folder}/${path}`
  }

  const allowedByArguments = optionValues(args, '--allowed-tools')
  const servers = new Map(all((file) => Object.entries(file.mcpServers ?? {})))
  const disabledHooks = all((file) => file.hooksConfig?.disabled)
  const named = [...optionValues(args, '--extensions'), ...optionValues(args, '-e')]
  const extensions = await findExtensions(
    { geminiFolder: folder, folder: options.origin ?? options.folder, named },
    machine,
  )
  const ofExtensions = await Promise.all(extensions.map((extension) => readExtensionHooks(extension, machine)))
  const areHooksOn = last((file) => file.hooksConfig?.enabled) !== false
  const hookGroups = areHooksOn ? [...all((file) => file.hooks?.BeforeTool), ...ofExtensions.flat()] : []
  const policyPaths = [...optionValues(args, '--policy'), ...all((file) => file.policyPaths), `${folder}/policies`]
  const adminPolicyPaths = [...optionValues(args, '--admin-policy'), ...all((file) => file.adminPolicyPaths)]

  return {
    folder,
    extensions,
    policyPaths: [...new Set(policyPaths.map(locate))],
    adminPolicyPaths: [...new Set(adminPolicyPaths.map(locate))],
    coreTools: last((file) => file.tools?.core),
    allowedTools: allowedByArguments.length > 0 ? allowedByArguments : (last((file) => file.tools?.allowed) ?? []),
    excludedTools: all((file) => file.tools?.exclude),
    confirmedTools: last((file) => file.tools?.confirmationRequired) ?? [],
    allowedServers: last((file) => file.mcp?.allowed) ?? [],
    excludedServers: all((file) => file.mcp?.excluded),
    trustedServers: [...servers].filter(([, server]) => server?.trust).map(([name]) => name),
    hooks: hookGroups.flatMap(({ matcher, hooks }) =>
      hooks
        .filter(({ name, command }) => !disabledHooks.includes(name ?? command))
        .map(({ command, timeout }) => ({ matcher, command, timeoutMs: timeout })),
    ),
  }
}
