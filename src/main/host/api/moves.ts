import { CHUNK_BYTES, MAX_PARCEL_BYTES } from '#core/contract/moves.ts'
import { fail, ok } from '#core/result.ts'
import { TOO_LARGE } from '../workstreams/moving/parcel.ts'
import type { Departure } from '../workstreams/service.ts'
import type { Connection } from './connection.ts'
import type { Handlers } from './handlers.ts'
import type { Services } from './services.ts'

const NOTHING_PACKED = 'No task has been packed on this connection.'

/** Both ends of a move. A connection that ends before the task has left calls the move off. */
export function moveHandlers({ workstreams: { moves } }: Pick<Services, 'workstreams'>) {
  const outgoing = new WeakMap<Connection, Departure>()
  const incoming = new WeakMap<Connection, { chunks: Buffer[]; bytes: number }>()

  return {
    outlineTask: ({ session }) => moves.outline(session),
    findRepositories: ({ name, landmarks }) => moves.findRepositories(name, landmarks),
    checkDestination: ({ folder, agent, landmarks }) => moves.checkDestination(folder, agent, landmarks),

    async packTask({ session, without }, { connection }) {
      const packed = await moves.pack(session, without)
      if (!packed.ok) return packed
      connection.hold('departure', () => void packed.value.callOff())
      outgoing.set(connection, packed.value)
      return ok({ bytes: packed.value.parcel.length })
    },

    readParcel({ offset }, { connection }) {
      const parcel = outgoing.get(connection)?.parcel
      return parcel ? ok(parcel.subarray(offset, offset + CHUNK_BYTES).toString('base64')) : fail(NOTHING_PACKED)
    },

    async leaveTask({ to }, { connection }) {
      const departure = outgoing.get(connection)
      outgoing.delete(connection)
      return departure ? ok((await departure.leave(to)) ?? null) : fail(NOTHING_PACKED)
    },

    appendToParcel({ chunk }, { connection }) {
      const parcel = incoming.get(connection) ?? { chunks: [], bytes: 0 }
      const bytes = Buffer.from(chunk, 'base64')
      if (parcel.bytes + bytes.length > MAX_PARCEL_BYTES) return fail(TOO_LARGE)
      parcel.chunks.push(bytes)
      parcel.bytes += bytes.length
      incoming.set(connection, parcel)
      return ok()
    },

    unpackTask(arrival, { connection }) {
      const parcel = Buffer.concat(incoming.get(connection)?.chunks ?? [])
      incoming.delete(connection)
      return moves.unpack(parcel, arrival)
    },
  } satisfies Partial<Handlers>
}
