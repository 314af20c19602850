import type { AcpAgent } from '../acp/index.ts'
import type { Protections } from '../acp/protections.ts'
import type { Machine, RunOptions } from '../definition.ts'
import { isFolderTrusted } from './folder-trust.ts'
import { HARMLESS_TOOLS, policyText } from './policy.ts'
import { reviewByRules } from './review.ts'
import { readSettings } from './settings.ts'
import { geminiToolName, toolInputOf } from './tool-input.ts'
import { isHookFor, runUserHooks } from './user-hooks.ts'
import { readUserRules } from './user-rules.ts'

/** Reads the user's Gemini settings, and writes the policy for one run. */
export async function prepareRun(options: RunOptions, machine: Machine): Promise<Pick<AcpAgent, 'launch' | 'protect'>> {
  const isTrusted = await isFolderTrusted(options, machine)
  const settings = await readSettings(options, machine, isTrusted)
  const userRules = await readUserRules(settings, machine)
  const text = policyText({
    userRules,
    hookedTools: HARMLESS_TOOLS.filter((tool) => settings.hooks.some((hook) => isHookFor(hook, tool))),
    trustedServers: settings.trustedServers,
    isSingleCall: options.outputSchema !== undefined,
  })
  const policy = await machine.writeTemporary('signalbox-policy.toml', text)
  if (policy.includes(','))
    throw new Error(`Gemini cannot read ${policy}, since it has a comma. Set TMPDIR to another folder.`)

  const protections: Protections = {
    async review(call, request, withdrawn) {
      const byRules = reviewByRules(userRules, call, request)
      if (byRules.forbidden) return byRules
      const hooked = { tool: geminiToolName(call), input: toolInputOf(call, request.subject), folder: options.folder }
      return { ...byRules, ...(await runUserHooks(settings.hooks, hooked, machine, withdrawn)) }
    },
  }

  return {
    protect: () => protections,
    launch: () => ({
      // Gemini ignores `--admin-policy` on a machine that has policies of its own, so the file is named both ways.
      // Naming one drops the user's own paths, which may also hold safety checkers, so those follow it.
      args: [
        ...[policy, ...settings.adminPolicyPaths].map((path) => `--admin-policy=${path}`),
        ...[policy, ...settings.policyPaths].map((path) => `--policy=${path}`),
      ],
      env: { GEMINI_CLI_TRUST_WORKSPACE: String(isTrusted), ...(options.confined && { GEMINI_SANDBOX: 'false' }) },
    }),
  }
}
