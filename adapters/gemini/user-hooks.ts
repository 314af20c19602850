import { z } from 'zod'
import { parseJson } from '#core/json.ts'
import type { Finding } from '../acp/protections.ts'
import { deadlineSignal } from '../deadline.ts'
import type { Machine } from '../definition.ts'
import { maybeFlag, maybeText } from '../lenient.ts'
import type { ToolHook } from './settings.ts'

// In its own terminal Gemini runs the user's BeforeTool hooks, which can block a call. Over ACP it skips them, so
// Signalbox runs them in its place.

/** Gemini's own default. */
const TIMEOUT_MS = 60_000
/** Any other failure of a hook is only a warning to Gemini. */
const BLOCKS = 2

const hookOutput = z
  .object({ decision: maybeText, reason: maybeText, continue: maybeFlag, stopReason: maybeText })
  .catch({})

export interface HookedCall {
  tool: string
  input: Record<string, string>
  folder: string
}

export function isHookFor({ matcher }: ToolHook, tool: string): boolean {
  if (!matcher?.trim() || matcher.trim() === '*') return true
  try {
    return new RegExp(matcher.trim()).test(tool)
  } catch {
    return matcher.trim() === tool
  }
}

export async function runUserHooks(
  hooks: ToolHook[],
  call: HookedCall,
  machine: Machine,
  withdrawn: AbortSignal,
): Promise<Finding> {
  const { tool, folder } = call
  const input = JSON.stringify({ hook_event_name: 'BeforeTool', cwd: folder, tool_name: tool, tool_input: call.input })
  const variables = { GEMINI_PROJECT_DIR: folder, GEMINI_CWD: folder, CLAUDE_PROJECT_DIR: folder }
  let finding: Finding = {}
  for (const { command, timeoutMs = TIMEOUT_MS } of hooks.filter((hook) => isHookFor(hook, tool))) {
    const signal = AbortSignal.any([withdrawn, deadlineSignal(timeoutMs)])
    const { code, stdout, stderr } = await machine.runShell({ command, input, variables, signal })
    const output = hookOutput.parse(parseJson(stdout.trim()))
    const reason = output.reason ?? output.stopReason ?? stderr.trim()
    const blocks =
      code === BLOCKS || output.decision === 'deny' || output.decision === 'block' || output.continue === false
    if (blocks) return { forbidden: `One of your Gemini hooks forbids this. ${reason}`.trim() }
    if (output.decision === 'ask')
      finding = { insisted: true, concern: `One of your Gemini hooks asks. ${reason}`.trim() }
  }
  return finding
}
