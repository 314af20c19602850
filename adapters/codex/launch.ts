import type { Mode } from '#core/policy/request.ts'
import type { Launch, RunOptions } from '../definition.ts'
import { type HookStates, hookLaunch } from './hook-setup.ts'
import type { UserConfig } from './user-config.ts'

// Signalbox's hook takes every tool call to the policy, before Codex looks at its own rules. Behind the hook, Codex
// works as in its own terminal: in its sandbox, and asking before it leaves it. A change of mode binds the policy at
// once, and the sandbox from the next turn.
//
// Codex's `untrusted` policy would ask about each command without a hook, but an allow rule skips that question, and an
// approved command that fails in the sandbox is run again outside it, unasked.

/** With any other reviewer, a model would answer in the user's place. */
const REVIEWER = { approvalsReviewer: 'user' }

export function launch({ hook, resources }: RunOptions): Launch {
  const withHook = hook && hookLaunch(hook, resources)
  return { args: [...(withHook?.args ?? []), 'app-server'], env: withHook?.env }
}

/** For `thread/start` and `thread/resume`. */
export function threadSettings(folder: string, user: UserConfig, hookStates: HookStates) {
  return {
    ...REVIEWER,
    approvalPolicy: 'on-request',
    cwd: folder,
    // Opened with any wider sandbox, Codex marks the folder as trusted in the user's config.toml. Turns widen it.
    sandbox: 'read-only',
    config: {
      // With a terminal, the model could type anything into an approved shell, unasked. Without one, stdin is closed.
      'features.unified_exec_tty': false,
      'hooks.state': hookStates,
      // The model's server searches by itself, so nobody can be asked. A search of its own index reaches no other site.
      web_search: user.webSearch ?? 'cached',
    },
  }
}

export const READ_ONLY_SANDBOX = { type: 'readOnly', networkAccess: false }

export interface TurnChoices {
  mode: Mode
  model: string
  effort: string | undefined
  hasSandbox: boolean
  /** It runs in Signalbox's sandbox. */
  confined: boolean
  user: UserConfig
  outputSchema: object | undefined
}

function confinement({ mode, hasSandbox, confined, user }: TurnChoices) {
  const onRequest = { approvalPolicy: 'on-request' }
  // A profile that the user wrote may deny reads, so it holds in plan mode too. Built-in ones start with a colon.
  const keepsProfile = user.profile !== undefined && (mode !== 'plan' || !user.profile.startsWith(':'))
  if (keepsProfile) return { ...onRequest, permissions: user.profile }
  // The thread keeps these settings in Codex's own terminal, where there is no hook.
  if (confined && !user.isReadOnly)
    return { approvalPolicy: 'untrusted', sandboxPolicy: { type: 'externalSandbox', networkAccess: 'enabled' } }
  if (!hasSandbox && !user.isConfined)
    return { approvalPolicy: 'untrusted', sandboxPolicy: { type: 'dangerFullAccess' } }
  if (mode === 'plan' || user.isReadOnly) return { ...onRequest, sandboxPolicy: READ_ONLY_SANDBOX }
  const networkAccess = mode === 'auto' && (user.allowsNetwork || !user.isConfined)
  return { ...onRequest, sandboxPolicy: { type: 'workspaceWrite', ...user.workspace, networkAccess } }
}

/** For `turn/start`. Each setting outlives its turn, so all are given every time. */
export function turnSettings(choices: TurnChoices) {
  const { mode, model, effort, outputSchema } = choices
  return {
    ...REVIEWER,
    ...confinement(choices),
    model,
    outputSchema,
    collaborationMode: {
      // Codex's own way of planning asks questions and ends in prose, which suits a person but not a schema.
      mode: mode === 'plan' && !outputSchema ? 'plan' : 'default',
      settings: { model, reasoning_effort: effort ?? null, developer_instructions: null },
    },
  }
}
