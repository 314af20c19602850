import { parse } from 'jsonc-parser'
import { z } from 'zod'
import type { AcpAgent } from '../acp/index.ts'
import { hookVariables } from '../acp/tool-hook.ts'
import type { Machine, RunOptions } from '../definition.ts'
import { isTrustedBy } from '../gemini/folder-trust.ts'
import { listOf } from '../lenient.ts'
import { createProtections, LEFT_TO_QWEN } from './protections.ts'

const SYSTEM_FOLDERS = new Map([
  ['darwin', '/Library/Application Support/QwenCode'],
  ['win32', 'C:/ProgramData/qwen-code'],
])

/** An ask rule outranks every allow rule, and gives way to every deny rule. */
const ASKED_TOOLS = [
  ...['run_shell_command', 'monitor', 'exec', 'edit', 'write_file', 'notebook_edit', 'save_memory'],
  ...['web_fetch', 'web_search', 'image_gen', 'artifact', 'read_mcp_resource', 'mcp__*'],
]

/** A hook that fails blocks the step only if it exits with 2 and says something. */
const FAILED = 'Signalbox could not check this step.'
const RUN_IN_BASH = `ELECTRON_RUN_AS_NODE=1 "$SIGNALBOX_HOOK_RUNTIME" "$SIGNALBOX_HOOK_SCRIPT" || { echo '${FAILED}' >&2; exit 2; }`
const RUN_IN_POWERSHELL = [
  "$env:ELECTRON_RUN_AS_NODE = '1'",
  '& $env:SIGNALBOX_HOOK_RUNTIME $env:SIGNALBOX_HOOK_SCRIPT | Write-Output',
  `if ($LASTEXITCODE -ne 0) { [Console]::Error.WriteLine('${FAILED}'); exit 2 }`,
].join('; ')

const section = <Shape extends z.ZodRawShape>(shape: Shape) => z.looseObject(shape).optional().catch(undefined)
const settingsFile = z
  .looseObject({
    permissions: section({ ask: listOf(z.string()) }),
    hooks: section({ SessionStart: listOf(z.unknown()), PreToolUse: listOf(z.unknown()) }),
    memory: section({}),
  })
  .catch({})
type Settings = z.infer<typeof settingsFile>

/** The machine's defaults with Signalbox's added. Qwen Code joins their rules and hooks to those of every other file. */
function withChecks(defaults: Settings, options: RunOptions, platform: string): Settings {
  const run = platform === 'win32' ? { shell: 'powershell', command: RUN_IN_POWERSHELL } : { command: RUN_IN_BASH }
  const hooks = [{ type: 'command', name: 'signalbox', env: hookVariables(options), ...run }]
  const matcher = `^(?!(?:${LEFT_TO_QWEN.join('|')})$).+$`
  return {
    ...defaults,
    permissions: { ...defaults.permissions, ask: [...(defaults.permissions?.ask ?? []), ...ASKED_TOOLS] },
    hooks: {
      ...defaults.hooks,
      SessionStart: [...(defaults.hooks?.SessionStart ?? []), { hooks }],
      PreToolUse: [...(defaults.hooks?.PreToolUse ?? []), { matcher, hooks }],
    },
    // A second agent would write these after each turn, when nobody can be asked.
    memory: { ...defaults.memory, enableManagedAutoMemory: false, enableManagedAutoDream: false },
  }
}

/** Reads the user's Qwen Code settings, and writes the files for one run. */
export async function prepareRun(options: RunOptions, machine: Machine): Promise<Pick<AcpAgent, 'launch' | 'protect'>> {
  const { env, folder } = options
  const home = env.USERPROFILE || env.HOME || ''
  const qwenFolder = env.QWEN_HOME?.replace(/^~/, () => home) || `${home}/.qwen`
  const systemFile =
    env.QWEN_CODE_SYSTEM_SETTINGS_PATH || `${SYSTEM_FOLDERS.get(machine.platform) ?? '/etc/qwen-code'}/settings.json`
  const defaultsFile = env.QWEN_CODE_SYSTEM_DEFAULTS_PATH || systemFile.replace(/[^\\/]*$/, 'system-defaults.json')
  const read = async (path: string) => settingsFile.parse(parse((await machine.readText(path)) ?? '{}'))

  const defaults = await read(defaultsFile)
  const others = await Promise.all(
    [systemFile, `${qwenFolder}/settings.json`, `${folder}/.qwen/settings.json`].map(read),
  )
  const askRules = [defaults, ...others].flatMap(({ permissions }) => permissions?.ask ?? [])

  const trustFile = env.QWEN_CODE_TRUSTED_FOLDERS_PATH || `${qwenFolder}/trustedFolders.json`
  const trust = { [folder]: (await isTrustedBy(trustFile, options, machine)) ? 'TRUST_FOLDER' : 'DO_NOT_TRUST' }
  const write = (name: string, value: object) => machine.writeTemporary(name, JSON.stringify(value))
  const variables = {
    QWEN_CODE_SYSTEM_DEFAULTS_PATH: await write('qwen-defaults.json', withChecks(defaults, options, machine.platform)),
    QWEN_CODE_TRUSTED_FOLDERS_PATH: await write('qwen-trust.json', trust),
    ...(options.confined && { QWEN_SANDBOX: 'false' }),
  }
  return { launch: () => ({ args: [], env: variables }), protect: () => createProtections(askRules, folder) }
}
