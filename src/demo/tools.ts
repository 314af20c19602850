import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { readdir, readFile, writeFile } from 'node:fs/promises'
import { join, relative } from 'node:path'
import type { ToolCall, ToolCallUpdate } from '@agentclientprotocol/sdk'
import { messageOf } from '#core/result.ts'
import { tail } from '#core/text.ts'
import type { Stage } from './stage.ts'
import type { Deed, Outcome } from './step.ts'

/** The tests print a few lines, unless someone has changed them. */
const OUTPUT_CHARS = 20_000

type Report = Omit<ToolCallUpdate, 'toolCallId'>
type DeedOf<Name extends Deed['do']> = Deed & { do: Name }

/** One tool call while it runs. */
interface Work extends Pick<Stage, 'folder' | 'signal'> {
  report(update: Report): Promise<void>
  ask(): Promise<boolean>
}

const saying = (text: string): Report => ({ content: [{ type: 'content', content: { type: 'text', text } }] })

function announce(deed: Deed, folder: string): Omit<ToolCall, 'toolCallId'> {
  switch (deed.do) {
    case 'read':
    case 'edit':
      return { kind: deed.do, title: deed.path, locations: [{ path: join(folder, deed.path) }] }
    case 'search':
      return { kind: 'search', title: deed.text, rawInput: { pattern: deed.text, path: deed.folder } }
    case 'run': {
      const command = ['node', ...deed.args].join(' ')
      return { kind: 'execute', title: command, rawInput: { command, description: deed.why } }
    }
  }
}

async function read({ path }: DeedOf<'read'>, work: Work): Promise<Outcome> {
  const lines = (await readFile(join(work.folder, path), 'utf8')).trimEnd().split('\n')
  await work.report(saying(lines.map((line, index) => `${String(index + 1).padStart(6)}\t${line}`).join('\n')))
  return 'done'
}

async function search({ text, folder }: DeedOf<'search'>, work: Work): Promise<Outcome> {
  const entries = await readdir(join(work.folder, folder), { recursive: true, withFileTypes: true })
  const files = entries.filter((entry) => entry.isFile()).map(({ parentPath, name }) => join(parentPath, name))
  const matches: string[] = []
  for (const file of files.sort()) {
    for (const [index, line] of (await readFile(file, 'utf8')).split('\n').entries()) {
      if (line.includes(text)) matches.push(`${relative(work.folder, file)}:${index + 1}:${line}`)
    }
  }
  await work.report(saying(matches.join('\n') || 'No matches found'))
  return 'done'
}

/** `node` is the runtime that this program runs on, so none has to be installed. No shell comes between. */
async function run({ args }: DeedOf<'run'>, work: Work): Promise<Outcome> {
  if (!(await work.ask())) return 'denied'
  await work.report({ status: 'in_progress' })
  const child = spawn(process.execPath, args, {
    cwd: work.folder,
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1', FORCE_COLOR: '1', NO_COLOR: undefined },
    stdio: ['ignore', 'pipe', 'pipe'],
    signal: work.signal,
  })
  let output = ''
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text: string) => {
      output = tail(output + text, OUTPUT_CHARS)
      // The report after the exit meets any failure to send, too.
      work.report(saying(output)).catch(() => {})
    })
  }
  const [exitCode] = await once(child, 'close')
  await work.report({ rawOutput: { exitCode } })
  return exitCode === 0 ? 'done' : 'failed'
}

async function edit({ path, from, to }: DeedOf<'edit'>, work: Work): Promise<Outcome> {
  const file = join(work.folder, path)
  const oldText = await readFile(file, 'utf8')
  const newText = oldText.replace(from, () => (oldText.includes('\r\n') ? to.replaceAll('\n', '\r\n') : to))
  if (newText === oldText) throw new Error('The line to change is not in the file.')
  await work.report({ content: [{ type: 'diff', path: file, oldText, newText }] })
  if (!(await work.ask())) return 'denied'
  if ((await readFile(file, 'utf8')) !== oldText) throw new Error('The file changed while the edit waited.')
  await writeFile(file, newText)
  return 'done'
}

function carryOut(deed: Deed, work: Work): Promise<Outcome> {
  switch (deed.do) {
    case 'read':
      return read(deed, work)
    case 'search':
      return search(deed, work)
    case 'run':
      return run(deed, work)
    case 'edit':
      return edit(deed, work)
  }
}

/** Really does a deed, and shows it as a tool call. */
export async function useTool(deed: Deed, stage: Stage): Promise<Outcome> {
  const toolCallId = randomUUID()
  const { folder, signal } = stage
  const report = (update: Report) => stage.show({ ...update, sessionUpdate: 'tool_call_update', toolCallId })
  await stage.show({ ...announce(deed, folder), sessionUpdate: 'tool_call', toolCallId, name: deed.do })
  try {
    const outcome = await carryOut(deed, { folder, signal, report, ask: () => stage.ask(toolCallId) })
    await report({ status: outcome === 'done' ? 'completed' : 'failed' })
    return outcome
  } catch (error) {
    signal.throwIfAborted()
    await report({ ...saying(messageOf(error)), status: 'failed' })
    return 'failed'
  }
}
