import { open } from 'node:fs/promises'
import type { Candidate } from './source.ts'

/** The agents name a conversation's files after its id. */
const ID_AT_END = /([\da-f]{8})\.jsonl?(?:\.zst)?$/i
/** A fork of Claude Code's begins with copies of its original's records. */
const FIRST_RECORD = /"uuid":"([^"]+)"/
const HEAD_BYTES = 64 * 1024

interface FileFacts {
  createdAt: number
  changedAt: number
  firstRecord?: string
}

async function factsOf(path: string, head: Buffer): Promise<FileFacts> {
  // Any others keep their order: they may be the parts of one conversation, or a database's originals and their forks.
  if (!ID_AT_END.test(path)) return { createdAt: 0, changedAt: Number.MAX_SAFE_INTEGER }
  const file = await open(path)
  try {
    const [{ birthtimeMs, mtimeMs }, { bytesRead }] = await Promise.all([file.stat(), file.read(head)])
    const firstRecord = FIRST_RECORD.exec(head.toString('latin1', 0, bytesRead))?.[1]
    // A copy is born long after its last change, and some systems keep no birth time.
    return { createdAt: Math.min(birthtimeMs || mtimeMs, mtimeMs), changedAt: mtimeMs, firstRecord }
  } finally {
    await file.close()
  }
}

/**
 * The newest conversations are the ones that the user is waiting for. The files of one stay in the order given, and an
 * original comes before its forks, because what they share counts for the first.
 */
export async function newestFirst<Entry extends { candidate: Candidate }>(entries: Entry[]): Promise<Entry[]> {
  const head = Buffer.alloc(HEAD_BYTES)
  const conversations: (FileFacts & { parts: Entry[] })[] = []
  for (const parts of Map.groupBy(entries, (entry) => ID_AT_END.exec(entry.candidate.path)?.[1] ?? entry).values()) {
    let known: FileFacts | undefined
    for (const { candidate } of parts) {
      // The import itself reports a file that cannot be read.
      const facts = await factsOf(candidate.path, head).catch(() => ({ createdAt: 0, changedAt: 0 }))
      known = { ...(known ?? facts), changedAt: Math.max(known?.changedAt ?? 0, facts.changedAt) }
    }
    if (known) conversations.push({ ...known, parts })
  }

  const families = [...Map.groupBy(conversations, (each) => each.firstRecord ?? each).values()].map((members) => ({
    members: members.sort((a, b) => a.createdAt - b.createdAt),
    changedAt: Math.max(...members.map(({ changedAt }) => changedAt)),
  }))
  families.sort((a, b) => b.changedAt - a.changedAt)
  return families.flatMap(({ members }) => members).flatMap(({ parts }) => parts)
}
