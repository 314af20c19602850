import { BoundedMap } from '#core/bounded-map.ts'
import type { HistoryRecord } from './history-records.ts'

/** More turns than any conversation has. */
const REMEMBERED_TURNS = 20_000
/** Enough of a message to know it again. */
const MESSAGE_CHARS = 200
/** What some releases tell a forked subagent, as the last record of the copy. */
const END_OF_COPY = 'You are the newly spawned agent'
/** Such an id starts with the time at which it was made. */
const UUID_V7 = /^[\da-f]{8}-[\da-f]{4}-7/

/** Takes one file's records in order, and says of each whether it is a copy of one in the file that was forked. */
export type CopyDetector = (record: HistoryRecord) => boolean

/**
 * A fork's file opens with a copy of its original's records, under new times. Returns the function that makes a detector
 * for each file of one conversation. They share what they have seen, since not every release marks the copy's end.
 */
export function createCopyDetectors(): () => CopyDetector {
  const seen = new BoundedMap<string, true>(REMEMBERED_TURNS)

  return () => {
    let ownId: string | undefined
    let isCopy = false
    let hasTurnIds = false

    function startsOwnWork(record: HistoryRecord): boolean {
      if (record.type !== 'event_msg') return false
      const { payload } = record
      if (payload.type === 'user_message' && !hasTurnIds) return isFirstSight(payload.message.slice(0, MESSAGE_CHARS))
      if (payload.type !== 'task_started' || payload.turn_id === undefined) return false
      hasTurnIds = true
      const isNew = isFirstSight(payload.turn_id)
      return ownId && UUID_V7.test(ownId) && UUID_V7.test(payload.turn_id)
        ? timeIn(payload.turn_id) >= timeIn(ownId)
        : isNew
    }

    function isFirstSight(mark: string): boolean {
      const isNew = !seen.has(mark)
      seen.set(mark, true)
      return isNew
    }

    return (record) => {
      if (record.type === 'session_meta' && ownId === undefined) {
        ownId = record.payload.id ?? ''
        // A file that numbers its records says where its own begin.
        isCopy = record.payload.forked_from_id !== undefined && record.ordinal === undefined
        return false
      }
      if (startsOwnWork(record)) isCopy = false
      const wasCopy = isCopy
      const output = record.type === 'response_item' && 'output' in record.payload ? record.payload.output : undefined
      if (typeof output === 'string' && output.startsWith(END_OF_COPY)) isCopy = false
      return wasCopy
    }
  }
}

const timeIn = (uuid: string) => uuid.slice(0, 13)
