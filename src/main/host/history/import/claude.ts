import { glob, readFile } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { z } from 'zod'
import { claudeHistoryFormat } from '#adapters/claude/history.ts'
import { historyRecord } from '#adapters/claude/history-records.ts'
import { tokens } from '#adapters/claude/messages.ts'
import { ownTerminal } from '#adapters/claude/own-terminal.ts'
import { usageOfTokens } from '#adapters/claude/usage.ts'
import { timeOf } from '#adapters/history-line.ts'
import { anything, listOf, maybe, maybeFlag, maybeNumber, maybeText } from '#adapters/lenient.ts'
import { BoundedMap } from '#core/bounded-map.ts'
import { parseJson } from '#core/json.ts'
import { NO_USAGE, usageSince } from '#core/session/session.ts'
import type { Usage } from '#core/transcript/item.ts'
import { decodeLeniently } from '../../../system/files/text-file.ts'
import type { HistorySource, RecordFacts, RecordReader, SubagentFile, Subagents } from './source.ts'

export const SUBAGENTS_FOLDER = 'subagents'
const SESSION_FILE = /^([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})\.jsonl$/i
/** An id goes into a pattern. */
const PLAIN_ID = /^[\w-]+$/
/** Claude Code has helpers of its own, which repeat the conversation. */
const OWN_HELPER = /^a(?:compact|prompt_suggestion|side_question)-/

/** A summary is written soon after the record that it names. */
const REMEMBERED_UUIDS = 10_000

/** The kinds of record that are kept, and have no place in a transcript. */
const BOOKKEEPING = new RegExp(
  '^(?:(?:api-request|agent|file-history|marble-origami)(?:-[a-z-]+)?|attachment|system|progress|summary|tag|mode' +
    '|(?:ai|custom)-title|(?:cost|worktree)-state|atis-latch|attribution-snapshot|call-started|content-replacement' +
    '|bridge-session|fork-context-ref|last-prompt|permission-mode|pr-link|queue-operation|speculation-accept|task-summary|tools-used)$',
)

const signature = z.object({ type: z.string(), sessionId: z.string() })
const subagentMeta = z.object({ toolUseId: z.string() })
const record = z.object({
  type: z.string(),
  subtype: maybeText,
  uuid: maybeText,
  timestamp: anything,
  sessionId: maybeText,
  cwd: maybeText,
  entrypoint: maybeText,
  isSidechain: maybeFlag,
  message: maybe(
    z.object({
      id: maybeText,
      model: maybeText,
      usage: maybe(tokens),
      content: z.union([z.string(), z.array(z.unknown())]),
    }),
  ),
  toolUseResult: anything,
  totalCostUSD: maybeNumber,
  customTitle: maybeText,
  aiTitle: maybeText,
  summary: maybeText,
  leafUuid: maybeText,
  operation: maybeText,
  content: anything,
})
type ClaudeRecord = z.infer<typeof record>
const toolResults = listOf(z.looseObject({ tool_use_id: maybeText }))
const agentResult = z.looseObject({ agentId: maybeText })

/** A subagent's work goes before the result of the call that started it, while that step is open. */
function mentionsIn({ type, message, toolUseResult }: ClaudeRecord): RecordFacts['before'] {
  if (type !== 'user' || !Array.isArray(message?.content)) return undefined
  const id = typeof toolUseResult === 'object' ? agentResult.safeParse(toolUseResult).data?.agentId : undefined
  return toolResults.parse(message.content).flatMap(({ tool_use_id: step }) => (step ? { id, step } : []))
}

/** Gives the name that a record gives the conversation. The user's outranks Claude's title, and that a summary. */
function createNameReader(): (record: ClaudeRecord) => string | undefined {
  const uuids = new BoundedMap<string, true>(REMEMBERED_UUIDS)
  const summaries = new BoundedMap<string, string>(REMEMBERED_UUIDS)
  let namedBy: 'user' | 'claude' | undefined

  return ({ type, uuid, customTitle, aiTitle, summary, leafUuid }) => {
    if (customTitle !== undefined) namedBy = 'user'
    if (namedBy === 'user') return customTitle
    if (aiTitle !== undefined) namedBy = 'claude'
    if (namedBy === 'claude') return aiTitle
    if (uuid) uuids.set(uuid, true)
    if (type !== 'summary' || summary === undefined) return summaries.get(uuid ?? '')
    // A file also holds summaries of other conversations. This one's own names one of its records.
    if (leafUuid === undefined || uuids.has(leafUuid)) return summary
    summaries.set(leafUuid, summary)
    return undefined
  }
}

function createReader(): RecordReader {
  let counted = { id: undefined as string | undefined, usage: NO_USAGE }
  let costUsd = 0
  const nameIn = createNameReader()

  /** Each block of a message is a record that repeats its usage, and the cost is a running total. */
  function spentBy({ message, totalCostUSD }: ClaudeRecord): Usage | undefined {
    if (totalCostUSD !== undefined) {
      const growth = totalCostUSD < costUsd ? totalCostUSD : totalCostUSD - costUsd
      costUsd = totalCostUSD
      return { ...NO_USAGE, costUsd: growth }
    }
    if (!message?.usage) return undefined
    const before = counted.id !== undefined && counted.id === message.id ? counted.usage : NO_USAGE
    counted = { id: message.id, usage: usageOfTokens(message.usage) }
    return usageSince(before, counted.usage)
  }

  return (value) => {
    const read = record.safeParse(value).data
    if (!read) return undefined
    const { type, entrypoint } = read
    const isMessage = (type === 'user' || type === 'assistant') && read.message !== undefined
    // Each release adds kinds that note something of the session as a whole. They are no link of its chain.
    const isAboutSession = read.sessionId !== undefined && !read.uuid && !read.message && read.content === undefined
    const isShown = type === 'queue-operation' ? read.operation === 'remove' : historyRecord.safeParse(value).success
    return {
      key: read.uuid,
      ts: timeOf(read.timestamp),
      nativeId: read.sessionId,
      folder: read.cwd,
      shown: isMessage || isShown,
      unknown: isMessage || isAboutSession || BOOKKEEPING.test(type) ? undefined : type,
      foreign: entrypoint !== undefined && !entrypoint.startsWith('sdk'),
      ofSubagent: read.isSidechain,
      spent: spentBy(read),
      model: read.message?.model,
      call: read.message?.id,
      name: nameIn(read),
      before: mentionsIn(read),
    }
  }
}

async function stepOf(file: string): Promise<string | undefined> {
  const meta = await readFile(file.replace(/\.jsonl$/, '.meta.json')).catch(() => undefined)
  return meta && subagentMeta.safeParse(parseJson(decodeLeniently(meta))).data?.toolUseId
}

async function findSubagents(conversation: string): Promise<Subagents> {
  const folder = join(conversation.replace(/\.\w+$/, ''), SUBAGENTS_FOLDER)
  const listed: SubagentFile[] = []
  for (const name of (await Array.fromAsync(glob('**/agent-*.jsonl', { cwd: folder }))).sort()) {
    const id = basename(name, '.jsonl').slice('agent-'.length)
    const file = join(folder, name)
    if (!OWN_HELPER.test(id)) listed.push({ id, file, step: await stepOf(file) })
  }
  const byId = new Map(listed.map((subagent) => [subagent.id, subagent]))
  const byStep = new Map(listed.map((subagent) => [subagent.step, subagent]))

  return {
    listed,
    async find({ id = '', step }) {
      const known = byStep.get(step) ?? byId.get(id)
      if (known) return { ...known, step }
      if (!PLAIN_ID.test(id)) return undefined
      // Earlier releases kept it beside the conversation.
      const [name] = await Array.fromAsync(glob(`agent-${id}.jsonl`, { cwd: dirname(conversation) }))
      return name === undefined ? undefined : { id, step, file: join(dirname(conversation), name) }
    },
  }
}

export const claudeSource: HistorySource = {
  agent: 'claude_local',
  recordName: 'a Claude Code record',
  format: claudeHistoryFormat,
  home: ownTerminal.history.home,
  folders: ['projects'],
  recognises: (value) => signature.safeParse(value).success,
  openConversation: () => createReader,
  findSubagents,
  // Claude Code resumes by the file's name. A fork may open with records that bear its original's id.
  aboutFile: (file) => ({ nativeId: SESSION_FILE.exec(basename(file))?.[1]?.toLowerCase() }),
}
