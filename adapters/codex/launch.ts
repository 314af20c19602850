import type { Mode } from '#core/policy/request.ts'
import type { Launch } from '../definition.ts'

// Codex asks about every command and patch in every mode, and Signalbox's policy answers. A change of mode binds the
// policy at once, and the sandbox from the next turn.
//
//   Mode    Codex's sandbox   Network
//   plan    read-only         off
//   ask     workspace-write   off
//   edits   workspace-write   off
//   auto    workspace-write   on
//
// The sandbox is no boundary for an approved command. It starts inside, but runs outside if the model asked for that;
// and if it fails soon on a file that the sandbox protects, Codex runs all of it again outside, without asking.
// Where the sandbox cannot start, as in most containers, every command would fail, so there Codex runs without one.
//
// These never reach the policy, and no option changes that: commands that match an allow rule in Codex's own
// `rules/*.rules` (they run outside the sandbox, in plan mode too), web searches, viewing an image, and MCP tools that
// call themselves read-only or that Codex's configuration approves.

/** With any other reviewer, a model would answer in the user's place. */
const ASK_ALWAYS = { approvalPolicy: 'untrusted', approvalsReviewer: 'user' }

export function launch(): Launch {
  return { args: ['app-server'] }
}

/** For `thread/start` and `thread/resume`. */
export function threadSettings(folder: string) {
  return {
    ...ASK_ALWAYS,
    cwd: folder,
    // Opened with any wider sandbox, Codex marks the folder as trusted in the user's config.toml. Turns widen it.
    sandbox: 'read-only',
    // With a terminal, the model could type anything into an approved shell, unasked. Without one, stdin is closed.
    config: { 'features.unified_exec_tty': false },
  }
}

export function sandboxPolicy(mode: Mode) {
  return { type: mode === 'plan' ? 'readOnly' : 'workspaceWrite', networkAccess: mode === 'auto' }
}

export interface TurnChoices {
  mode: Mode
  model: string
  effort: string | undefined
  hasSandbox: boolean
  outputSchema: object | undefined
}

/** For `turn/start`. Each setting outlives its turn, so all are given every time. */
export function turnSettings({ mode, model, effort, hasSandbox, outputSchema }: TurnChoices) {
  return {
    ...ASK_ALWAYS,
    sandboxPolicy: hasSandbox ? sandboxPolicy(mode) : { type: 'dangerFullAccess' },
    model,
    outputSchema,
    collaborationMode: {
      // Codex's own way of planning asks questions and ends in prose, which suits a person but not a schema.
      mode: mode === 'plan' && !outputSchema ? 'plan' : 'default',
      settings: { model, reasoning_effort: effort ?? null, developer_instructions: null },
    },
  }
}
