import { z } from 'zod'
import { BoundedMap } from '#core/bounded-map.ts'
import { parseJson } from '#core/json.ts'
import { textParts } from '#core/transcript/content.ts'
import type { Entry } from '#core/transcript/entry.ts'
import { plainObservation } from '#core/transcript/observe.ts'
import type { Action, FileChange, Observation } from '#core/transcript/tools.ts'
import { maybe, maybeText } from '../lenient.ts'
import { RUNNING_STEPS } from './activity.ts'
import { fileChangeOf } from './changes.ts'
import { type Commands, createCommands } from './history-commands.ts'
import { type CallOutput, readOutput } from './history-output.ts'
import { commandLine, type ModelItem, spawnedBy } from './history-records.ts'
import { PATCH_TOOL, SPAWN_TOOL } from './items.ts'
import { type At, callEntry, resultEntry, type Steps } from './steps.ts'
import type { Subagents } from './subagents.ts'

const SHELL_TOOL = /^(?:shell|shell_command|exec_command|container\.exec)$/
const PATCHED_FILE = /^\*\*\* (Add|Update|Delete) File: (.+)\n(?:\*\*\* Move to: (.+)\n)?((?:(?!\*\*\* ).*\n)*)/gm
const INPUT_TOOL = 'write_stdin'

const callInput = z.object({
  cmd: maybeText,
  command: maybe(z.string().or(z.array(z.string()))),
  input: maybeText,
  message: maybeText,
})
const typedInput = z.object({ session_id: z.coerce.number(), chars: maybeText })

/** A patch names no line numbers, so each of its hunks is counted from 1. */
function numbered(hunks: string): string {
  return hunks
    .split(/^@@.*\n/m)
    .filter(Boolean)
    .map((hunk) => `@@ -1,${hunk.match(/^[ -]/gm)?.length ?? 0} +1,${hunk.match(/^[ +]/gm)?.length ?? 0} @@\n${hunk}`)
    .join('')
}

function changesIn(patch: string): FileChange[] {
  return [...patch.matchAll(PATCHED_FILE)].map(([, verb = '', path = '', move_path, body = '']) => {
    const type = verb.toLowerCase()
    const diff = type === 'add' ? body.replace(/^\+/gm, '') : numbered(body)
    return fileChangeOf({ path, kind: { type, move_path }, diff })
  })
}

function actionOf(name: string, text: string): Action {
  const data = parseJson(text) ?? text
  const { cmd, command = cmd, input = text, message = '' } = callInput.safeParse(data).data ?? {}
  if (name === SPAWN_TOOL) return { kind: 'TaskAction', prompt: message }
  if (name === PATCH_TOOL) return { kind: 'PatchAction', changes: changesIn(input) }
  if (!SHELL_TOOL.test(name) || command === undefined) return { kind: 'OtherAction', data }
  if (typeof command === 'string') return { kind: 'TerminalAction', command }
  const [program, second = '', script] = command
  if (program === PATCH_TOOL) return { kind: 'PatchAction', changes: changesIn(second) }
  const isScript = command.length === 3 && /^-l?c$/.test(second)
  return { kind: 'TerminalAction', command: isScript && script ? script : commandLine(command) }
}

function observationOf(action: Action, { text, isError, exitCode }: CallOutput): Observation {
  const told = { is_error: isError, content: textParts(text) }
  if (action.kind === 'TerminalAction') return { kind: 'TerminalObservation', ...told, exit_code: exitCode }
  return plainObservation(action, told) ?? { kind: 'OtherObservation', ...told }
}

export interface ModelCalls {
  read(at: At, item: Exclude<ModelItem, { type: 'message' }>): Entry[]
  commandEnded: Commands['ended']
  patchFailed(call: string): void
  flush: Commands['flush']
}

/** Older releases kept a tool's step only as the model's call, and the text that it got back. */
export function createModelCalls(steps: Steps, subagents: Subagents): ModelCalls {
  const commands = createCommands()
  const open = new BoundedMap<string, { action: Action; hasFailed?: boolean }>(RUNNING_STEPS)
  /** For each poll, the call that started its command. */
  const polls = new BoundedMap<string, string>(RUNNING_STEPS)
  let searches = 0

  function call(at: At, id: string, name: string, action: Action): Entry {
    if (action.kind === 'TerminalAction' && !action.is_input) return commands.call(at, id, name, action)
    open.set(id, { action })
    return callEntry(at, id, name, action, action.kind === 'TaskAction')
  }

  /** What a poll brings belongs to its command. It is a step of its own only if it types something. */
  function poll(at: At, id: string, input: string): Entry[] {
    const { session_id, chars = '' } = typedInput.safeParse(parseJson(input)).data ?? {}
    const command = session_id === undefined ? undefined : commands.callOf(at, session_id)
    if (command !== undefined) polls.set(id, command)
    if (command !== undefined && chars === '') return []
    const typed = chars.replaceAll('\x03', '^C').replaceAll('\x04', '^D').trimEnd()
    return [call(at, id, INPUT_TOOL, { kind: 'TerminalAction', command: typed, is_input: true })]
  }

  function result(at: At, id: string, output: CallOutput): Entry[] {
    const own = open.get(id)
    const polled = polls.get(id)
    open.delete(id)
    polls.delete(id)
    // A poll that fails says nothing of its command.
    const isRefused = polled !== undefined && output.isError && output.exitCode === undefined
    const ofCommand = isRefused ? undefined : commands.output(at, polled ?? id, output)
    if (!own) return ofCommand ?? []
    const told = ofCommand
      ? { text: '', isError: false }
      : { ...output, isError: output.isError || own.hasFailed === true }
    return [resultEntry(at, id, observationOf(own.action, told)), ...(ofCommand ?? [])]
  }

  return {
    commandEnded: commands.ended,
    flush: commands.flush,

    patchFailed(id) {
      const patch = open.get(id)
      if (patch) patch.hasFailed = true
    },

    read(at, item) {
      switch (item.type) {
        case 'function_call':
        case 'custom_tool_call': {
          const input = item.arguments ?? item.input ?? ''
          if (item.name === INPUT_TOOL) return poll(at, item.call_id, input)
          return [call(at, item.call_id, item.name, actionOf(item.name, input))]
        }
        case 'local_shell_call':
          return [call(at, item.call_id, 'shell', actionOf('shell', JSON.stringify(item.action ?? {})))]
        case 'web_search_call': {
          // It has no id, and what it found is not kept.
          const { query = '', url } = item.action ?? {}
          return steps.end(at, { type: 'webSearch', id: `search-${++searches}`, query, action: { url }, results: [] })
        }
        case 'function_call_output':
        case 'custom_tool_call_output': {
          const thread = open.get(item.call_id)?.action.kind === 'TaskAction' ? spawnedBy(item) : undefined
          if (thread === undefined) return result(at, item.call_id, readOutput(item.output))
          open.delete(item.call_id)
          subagents.adopt(thread, item.call_id)
          return []
        }
      }
    },
  }
}
