import { join } from 'node:path'
import type { BoltAction, CommandAction, FileAction } from '#core/artifacts/types.ts'
import type { PermissionRequest } from '#core/policy/request.ts'
import { fail, ok, type Result } from '#core/result.ts'
import { describeRefusal, type Refusal } from '#core/sandbox/refusal.ts'
import type { ActionStage } from '#core/session/artifacts.ts'
import { textParts } from '#core/transcript/content.ts'
import type { Action, Observation } from '#core/transcript/tools.ts'
import type { Confinement } from '../sandbox/confinement.ts'
import type { Commands } from './commands.ts'
import type { Drafts } from './drafts.ts'
import { resolveArtifactPath, writeArtifactFile } from './files.ts'

/** An action of an artifact, under Signalbox's own ids: a model may use one id twice. */
export interface Task {
  id: string
  artifact: string
  action: BoltAction
}

export interface Outcome {
  stage: ActionStage
  observation?: Observation
}

/** What the policy is asked, and what is done if it agrees. */
export interface Job {
  request: Pick<PermissionRequest, 'tool' | 'subject'>
  perform(stopped: AbortSignal): Promise<Outcome>
}

export interface JobContext {
  folder: string
  drafts: Drafts
  commands: Commands
  confinement: Pick<Confinement, 'refuse'>
  /** What the session's sandbox says to a write at this absolute path, if it is confined. */
  refusalToWrite(path: string): Refusal | undefined
}

/** An action as the transcript shows it. A file's content is in the log already, as the agent's text. */
export function stepActionOf(action: BoltAction): Action {
  if (action.type === 'file') return { kind: 'FileEditorAction', command: 'create', path: action.filePath }
  if (action.type === 'invalid') return { kind: 'OtherAction', title: 'an invalid action', data: null }
  return { kind: 'TerminalAction', command: action.content }
}

export const refusal = (reason: string): Outcome => ({
  stage: 'ended',
  observation: { kind: 'AgentErrorObservation', is_error: true, content: textParts(reason) },
})

async function fileJob(context: JobContext, id: string, action: FileAction): Promise<Result<Job>> {
  const { folder, drafts, confinement, refusalToWrite } = context
  const resolved = await resolveArtifactPath(folder, action.filePath)
  if (!resolved.ok) {
    drafts.forget(id)
    return resolved
  }
  const path = resolved.value
  const text = action.content
  drafts.update(id, { path })
  return ok({
    request: { tool: 'Write', subject: { kind: 'edit', changes: [{ path, change: 'add', new_text: text }] } },
    async perform() {
      const refused = refusalToWrite(join(folder, path))
      if (refused) {
        confinement.refuse(refused)
        return refusal(describeRefusal(refused))
      }
      const written = await writeArtifactFile(folder, path, text)
      if (!written.ok) return refusal(written.error)
      drafts.update(id, { state: 'written', replaced: written.value })
      const change = { path, prev_exist: written.value !== null, old_content: written.value, new_content: text }
      return {
        stage: 'ended',
        observation: { kind: 'FileEditorObservation', command: 'create', is_error: false, content: [], ...change },
      }
    },
  })
}

function commandJob({ commands }: JobContext, { id, artifact }: Task, action: CommandAction): Result<Job> {
  const command = action.content
  if (command === '') return fail(`The ${action.type} action holds no command.`)
  if (command.includes('\0')) return fail('The command holds a zero byte.')
  return ok({
    request: { tool: 'Shell', subject: { kind: 'command', command } },
    async perform(stopped) {
      const end = await commands.run({ id, artifact, command, server: action.type === 'start' }, stopped)
      if (end.type === 'failed') return refusal(end.output)
      const exit_code = end.type === 'exited' ? end.code : undefined
      const timeout = end.type === 'timed-out'
      const is_error = Boolean(exit_code) || timeout
      return {
        stage: end.type === 'serving' || end.type === 'stopped' ? end.type : 'ended',
        observation: { kind: 'TerminalObservation', is_error, exit_code, timeout, content: textParts(end.output) },
      }
    },
  })
}

/** Fails for an action that no mode and no approval can make acceptable. */
export async function jobFor(context: JobContext, task: Task): Promise<Result<Job>> {
  const { id, action } = task
  if (action.type === 'invalid') return fail(action.reason)
  return action.type === 'file' ? fileJob(context, id, action) : commandJob(context, task, action)
}
