import { z } from 'zod'
import { shellWord } from '#core/command-words.ts'
import type { HookChannel, Launch } from '../definition.ts'
import { listOf, maybeFlag } from '../lenient.ts'

/** The hook waits for the user, who may be away. Past this, the step is blocked. */
const HOOK_TIMEOUT_SECONDS = 30 * 24 * 60 * 60

const hookList = z.object({
  data: listOf(
    z.object({
      hooks: listOf(
        z.object({
          key: z.string(),
          eventName: z.string(),
          source: z.string(),
          currentHash: z.string(),
          isManaged: maybeFlag,
        }),
      ),
    }),
  ),
})

/** By each hook's key. Codex runs a hook only if it is told to trust that very text. */
export type HookStates = Record<string, { enabled: boolean; trusted_hash?: string }>

/** The arguments and variables that make Codex run `codex-hook.mjs` before each tool call. */
export function hookLaunch({ runtime, address }: HookChannel, resources: string): Launch {
  const isWindows = !runtime.startsWith('/')
  const command = isWindows
    ? `cmd /d /c call "${resources}\\agents\\codex-hook.cmd"`
    : `/usr/bin/env ELECTRON_RUN_AS_NODE=1 ${shellWord(runtime)} ${shellWord(`${resources}/agents/codex-hook.mjs`)}`
  const hook = `{type="command",command=${JSON.stringify(command)},timeout=${HOOK_TIMEOUT_SECONDS},onFailure="block"}`
  return {
    args: ['-c', 'features.hooks=true', '-c', `hooks.PreToolUse=[{hooks=[${hook}]}]`],
    env: { SIGNALBOX_HOOK_ADDRESS: address, ...(isWindows && { SIGNALBOX_HOOK_RUNTIME: runtime }) },
  }
}

/** From the reply to `hooks/list`. It returns `undefined` if Signalbox's hook is not among them. */
export function hookStatesFor(reply: unknown, switchOthersOff: boolean): HookStates | undefined {
  const hooks = hookList.safeParse(reply).data?.data.flatMap((entry) => entry.hooks) ?? []
  const ours = hooks.find(({ source, eventName }) => source === 'sessionFlags' && eventName === 'preToolUse')
  if (!ours) return undefined
  const others = switchOthersOff ? hooks.filter((hook) => hook !== ours && !hook.isManaged) : []
  return {
    ...Object.fromEntries(others.map(({ key }) => [key, { enabled: false }])),
    [ours.key]: { enabled: true, trusted_hash: ours.currentHash },
  }
}
