import { stat } from 'node:fs/promises'
import type { Candidate } from './source.ts'

/** The agents name a conversation's files after its id. */
const ID_AT_END = /([\da-f]{8})\.jsonl?(?:\.zst)?$/i

async function timeOf({ path }: Candidate): Promise<number> {
  // Any others keep their order: they may be the parts of one conversation, or a database's originals and their forks.
  if (!ID_AT_END.test(path)) return Number.MAX_SAFE_INTEGER
  return (await stat(path).catch(() => undefined))?.mtimeMs ?? 0
}

/** The newest conversations are the ones that the user is waiting for. The files of one stay in the order given. */
export async function newestFirst<Entry extends { candidate: Candidate }>(entries: Entry[]): Promise<Entry[]> {
  const conversations = Map.groupBy(entries, (entry) => ID_AT_END.exec(entry.candidate.path)?.[1] ?? entry)
  const dated = await Promise.all(
    [...conversations.values()].map(async (parts) => {
      const times = await Promise.all(parts.map(({ candidate }) => timeOf(candidate)))
      return { parts, time: Math.max(...times) }
    }),
  )
  return dated.sort((a, b) => b.time - a.time).flatMap(({ parts }) => parts)
}
