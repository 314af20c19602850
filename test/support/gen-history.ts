import { closeSync, mkdirSync, openSync, writeSync } from 'node:fs'
import { join } from 'node:path'
import { createRandom, times } from './workload/random.ts'
import { createTools, TOOL_MIX } from './workload/tool-calls.ts'
import { createWriter } from './workload/writer.ts'

/** Each is in exactly one row. */
export const NEEDLES = { toolResult: 'quokkazephyr', assistant: 'marmotglissando', newest: 'narwhalfinale' }

/** The usual session: 68 MB in 51 turns and 4,500 tool calls. Other sizes keep its proportions. */
const USUAL = { mb: 68, turns: 51, tools: 4500 }
const LARGEST_RESULT_MB = 1.2
const CALL_OVERHEAD_BYTES = 1900
const STORED_COPIES = 2.1

export interface HistoryOptions {
  mb?: number
  turns?: number
  tools?: number
  seed?: number
  cwd?: string
}

/** Writes one Claude Code history file into a folder, with no images, subagents or compaction. Equal options give equal bytes. */
export function generateHistory(folder: string, options: HistoryOptions = {}) {
  const { mb = USUAL.mb, seed = 1, cwd = '/tmp/demo-repo' } = options
  const scaled = (count: number) => Math.ceil((count * mb) / USUAL.mb)
  const { turns = scaled(USUAL.turns), tools = scaled(USUAL.tools) } = options
  const random = createRandom(seed)
  const { int, hex, uuid } = random
  const write = createWriter(random)
  const toolbox = createTools(random, write, cwd)

  const sessionId = uuid()
  const file = join(folder, `${sessionId}.jsonl`)
  const everyRow = { userType: 'external', entrypoint: 'cli', cwd, sessionId, version: '2.1.358', gitBranch: 'main' }
  mkdirSync(folder, { recursive: true })
  const descriptor = openSync(file, 'w')
  let parentUuid: string | null = null
  let clock = Date.UTC(2026, 0, 5, 9)
  let bytes = 0

  function addRow(type: string, message: object, more?: object): void {
    const id = uuid()
    clock += int(200, 6000)
    const timestamp = new Date(clock).toISOString()
    const row = { parentUuid, isSidechain: false, type, message, uuid: id, timestamp, ...more, ...everyRow }
    bytes += writeSync(descriptor, `${JSON.stringify(row)}\n`)
    parentUuid = id
  }

  function addReply(blocks: object[], stop_reason: string): void {
    const message = { id: `msg_${hex(24)}`, type: 'message', role: 'assistant', model: 'claude-opus-5-6' }
    const usage = {
      input_tokens: int(1, 50),
      cache_creation_input_tokens: int(0, 4000),
      cache_read_input_tokens: int(20_000, 120_000),
      output_tokens: int(40, 900),
    }
    for (const block of blocks)
      addRow('assistant', { ...message, content: [block], stop_reason, stop_sequence: null, usage })
  }

  // Each result takes its share of the bytes that are left, so the file ends near the size asked for.
  const shares = times(tools, () => random.logNormal(1.5))
  let sharesLeft = shares.reduce((sum, share) => sum + share)
  const mostChars = Math.min(LARGEST_RESULT_MB, mb / 20) * 1e6

  function addCall(index: number): void {
    const share = shares[index] ?? 0
    const budget = (mb * 1e6 - bytes - (tools - index) * CALL_OVERHEAD_BYTES) / STORED_COPIES
    const largest = index === tools >> 1
    const chars = largest ? mostChars : Math.min(mostChars, (budget * share) / sharesLeft)
    sharesLeft -= share
    const needle = index === Math.min(5, tools - 1) ? NEEDLES.toolResult : undefined
    const name = needle || largest ? 'Bash' : random.pick(TOOL_MIX)
    const id = `toolu_${hex(24)}`
    const { input, content, detail, failed = false } = toolbox[name](chars, needle)
    const narration = random.next() < 0.3 ? [{ type: 'text', text: write.paragraph() }] : []
    addReply([...narration, { type: 'tool_use', id, name, input }], 'tool_use')
    const result = { tool_use_id: id, type: 'tool_result', content, is_error: failed }
    addRow('user', { role: 'user', content: [result] }, { toolUseResult: detail, sourceToolAssistantUUID: parentUuid })
  }

  for (let turn = 0, call = 0; turn < turns; turn++) {
    addRow('user', { role: 'user', content: `Turn ${turn + 1}: ${write.paragraph()}` }, { promptId: uuid() })
    while (call < Math.round((tools * (turn + 1)) / turns)) addCall(call++)
    let text = write.markdown(int(3, 10))
    if (turn === Math.floor(turns / 10)) text += `\n\nThe cause was the ${NEEDLES.assistant} setting.`
    if (turn === turns - 1) text += `\n\nAll done: ${NEEDLES.newest}.`
    addReply([{ type: 'text', text }], 'end_turn')
  }
  closeSync(descriptor)
  return { file, sessionId, bytes, turns, tools }
}
