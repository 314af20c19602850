import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect } from 'vitest'
import { claudeEnv } from '../../support/claude-env.ts'
import { codexEnv } from '../../support/codex-env.ts'
import { copilotEnv } from '../../support/copilot-env.ts'
import { IS_FULL } from '../../support/full.ts'
import { geminiEnv } from '../../support/gemini-env.ts'
import { kiloEnv, opencodeEnv } from '../../support/opencode-env.ts'
import { qwenEnv } from '../../support/qwen-env.ts'

export const call = (name, input) => ({ tools: [{ name, input }] })
const asText = (value) => ({ text: JSON.stringify(value) })

export function put(home, path, text) {
  mkdirSync(dirname(join(home, path)), { recursive: true })
  writeFileSync(join(home, path), text)
}

// All that differs between agents. `shell`, `write` and `answer` make the model's reply that runs a command, creates a
// file and gives a structured answer. `model` is one that is not the default: its id in Signalbox, and at the server.

export const claude = {
  type: 'claude_local',
  env: claudeEnv,
  shell: (command) => call('Bash', { command }),
  write: (file_path, content) => call('Write', { file_path, content }),
  answer: (value) => call('StructuredOutput', value),
  model: { id: 'haiku', served: /haiku/ },
}

export const codex = {
  type: 'codex_local',
  env: codexEnv,
  shell: (cmd) => call('exec_command', { cmd }),
  write: (path, text) => call('apply_patch', `*** Begin Patch\n*** Add File: ${path}\n+${text}*** End Patch`),
  answer: asText,
  model: { id: 'gpt-5.6-sol', served: /^gpt-5\.6-sol$/ },
}

export const gemini = {
  type: 'gemini_local',
  env: geminiEnv,
  shell: (command) => call('run_shell_command', { command }),
  write: (file_path, content) => call('write_file', { file_path, content }),
  answer: asText,
  model: { id: 'gemini-3.5-flash-lite', served: /flash-lite/ },
  // In its plan mode it refuses a write to the project by itself, before it would ask.
  plannedWrite: { state: 'failed', observation: { content: [{ text: expect.stringContaining('Access denied') }] } },
}

export const opencode = {
  type: 'opencode_local',
  env: opencodeEnv,
  shell: (command) => call('bash', { command, description: 'A step' }),
  write: (filePath, content) => call('write', { filePath, content }),
  answer: asText,
  model: { id: 'anthropic/claude-haiku-4-5', served: /haiku/ },
}

const refusedByItself = (text) => ({
  state: 'failed',
  observation: { content: [{ text: expect.stringMatching(text) }] },
})

export const qwen = {
  type: 'qwen_local',
  env: qwenEnv,
  // It passes a piece of text on when the next one has come.
  lagsOnePiece: true,
  shell: gemini.shell,
  write: gemini.write,
  answer: asText,
  model: { id: 'claude-haiku-4-5(anthropic)', served: /haiku/ },
  plannedWrite: refusedByItself(/plan mode/i),
  plannedCommand: refusedByItself(/plan mode/i),
}

export const kilo = {
  ...opencode,
  type: 'kilo_local',
  env: kiloEnv,
  plannedWrite: refusedByItself(/rule/),
}

export const copilot = {
  type: 'copilot_local',
  env: copilotEnv,
  shell: opencode.shell,
  write: (path, file_text) => call('create', { path, file_text }),
  answer: asText,
}

/** `npm test` takes each of the last three along one short path, in `modes`. */
export const PROFILES = [claude, codex, gemini, opencode, ...(IS_FULL ? [qwen, kilo, copilot] : [])]
