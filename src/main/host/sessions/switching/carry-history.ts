// Both agents resume a conversation whose file is copied to the same place in another account's folder.
import { createHash } from 'node:crypto'
import { createReadStream, existsSync } from 'node:fs'
import { copyFile, cp, mkdir, rename, stat } from 'node:fs/promises'
import { dirname, join, relative } from 'node:path'
import { createInterface } from 'node:readline'
import { pipeline } from 'node:stream/promises'
import type { OwnTerminal } from '#adapters/definition.ts'
import { findHistoryFile } from '../handoff/history-file.ts'

type History = OwnTerminal['history']

/** The folders of the two accounts. */
interface Route {
  from: string
  to: string
}

async function digestOf(file: string, bytes: number): Promise<string> {
  const hash = createHash('sha256')
  if (bytes > 0) await pipeline(createReadStream(file, { end: bytes - 1 }), hash, { end: false })
  return hash.digest('hex')
}

async function firstLineOf(file: string): Promise<string> {
  const input = createReadStream(file)
  try {
    for await (const line of createInterface({ input })) return line
    return ''
  } finally {
    input.destroy()
  }
}

/** An earlier copy is only the start of the file, unless the user has gone on with it outside Signalbox. */
async function keepIfDiverged(source: string, target: string): Promise<void> {
  if (!existsSync(target)) return
  const { size } = await stat(target)
  const [theirs, ours] = await Promise.all([digestOf(target, size), digestOf(source, size)])
  if (theirs !== ours) await rename(target, `${target}.${Date.now()}.kept`)
}

async function carryFile(source: string, { from, to }: Route): Promise<void> {
  const target = join(to, relative(from, source))
  await mkdir(dirname(target), { recursive: true, mode: 0o700 })
  await copyFile(source, `${target}.part`)
  await keepIfDiverged(source, target)
  await rename(`${target}.part`, target)
  // Claude keeps a conversation's subagents and long results in a folder of its name.
  const withoutEnding = (file: string) => file.replace(/\.jsonl$/, '')
  if (existsSync(withoutEnding(source))) await cp(withoutEnding(source), withoutEnding(target), { recursive: true })
}

/** Copies these conversations, and those that they go on from. One that the agent no longer has is passed over. */
export async function carryHistory(history: History, nativeIds: string[], route: Route): Promise<void> {
  const wanted = new Set(nativeIds)
  for (const nativeId of wanted) {
    const source = await findHistoryFile(history, nativeId, route.from)
    if (!source) continue
    await carryFile(source.file, route)
    const earlier = history.goesOnFrom?.(await firstLineOf(source.file))
    if (earlier !== undefined) wanted.add(earlier)
  }
}
