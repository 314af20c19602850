import { stat } from 'node:fs/promises'
import { join } from 'node:path'
import { StreamingMessageParser } from '#core/artifacts/index.ts'
import { ACTION_CLOSE } from '#core/artifacts/markers.ts'
import { resolveArtifactPath } from '../host/sessions/artifacts/files.ts'
import type { Project } from './context.ts'

/** Keeps an answer from replacing a file that the model has not read. Signalbox carries out all the text that passes. */
export interface ReplacementGate {
  /** Takes the answer's next text, and gives what may be passed on now. */
  push(text: string): Promise<string>
  /** What waits until the server has shown that it read the whole request. */
  held(): string
  /** The file that the model began to replace unseen. Nothing after that has passed. */
  unseen(): string | undefined
}

/** With `mayBeCut`, even a file that was sent may not have been read, so the end of its action is held back. */
export function createReplacementGate(folder: string, project: Project, mayBeCut: boolean): ReplacementGate {
  const opened: string[] = []
  let tail = ''
  let isReplacing = false
  let held = ''
  let unseen: string | undefined
  const parser = new StreamingMessageParser({
    callbacks: {
      onActionOpen({ action }) {
        if (action.type === 'file') opened.push(action.filePath)
      },
    },
  })

  /** The place of a file whose content would be lost. One that this answer has made is the model's own. */
  async function existing(path: string): Promise<string | undefined> {
    const place = await resolveArtifactPath(folder, path)
    const stats = place.ok && (await stat(join(folder, place.value)).catch(() => undefined))
    if (!place.ok || !stats || stats.size === 0) return undefined
    return project.listed.has(place.value) || stats.mtimeMs < project.readAt ? place.value : undefined
  }

  return {
    held: () => held,
    unseen: () => unseen,

    async push(text) {
      let passed = ''
      // Every tag ends a piece, so an action opens or closes only at the end of one.
      for (const piece of text.split(/(?<=>)/)) {
        if (unseen) break
        tail = (tail + piece).slice(-ACTION_CLOSE.length)
        parser.push('', piece)
        if (held || (tail === ACTION_CLOSE && isReplacing && mayBeCut)) held += piece
        else passed += piece
        for (const path of opened.splice(0)) {
          const place = await existing(path)
          isReplacing = place !== undefined
          if (place !== undefined && !project.shown.has(place)) unseen = place
        }
      }
      return passed
    },
  }
}
