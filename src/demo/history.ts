import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { SessionUpdate } from '@agentclientprotocol/sdk'

/** Inside the throw-away project, so that it goes when the project does. */
const FOLDER = '.demo-history'

/** All that a session has shown, for `session/load`. */
export interface History {
  updates: readonly SessionUpdate[]
  add(update: SessionUpdate): void
}

const fileOf = (project: string, sessionId: string) => join(project, FOLDER, `${encodeURIComponent(sessionId)}.jsonl`)

export function createHistory(project: string, sessionId: string, updates: SessionUpdate[] = []): History {
  const file = fileOf(project, sessionId)
  return {
    updates,
    add(update) {
      updates.push(update)
      if (mkdirSync(dirname(file), { recursive: true })) writeFileSync(join(dirname(file), '.gitignore'), '*\n')
      // The line feed goes first, so that a line which a kill cut short spoils no other.
      appendFileSync(file, `\n${JSON.stringify(update)}`)
    },
  }
}

function readUpdate(line: string): SessionUpdate[] {
  try {
    return [JSON.parse(line)]
  } catch {
    return []
  }
}

export function loadHistory(project: string, sessionId: string): History | undefined {
  const file = fileOf(project, sessionId)
  if (!existsSync(file)) return undefined
  return createHistory(project, sessionId, readFileSync(file, 'utf8').split('\n').flatMap(readUpdate))
}
