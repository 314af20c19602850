import { randomUUID } from 'node:crypto'
import type { Keychain } from '#core/contract/contract.ts'
import { createOutbox, type Deliver, type Outbox } from './outbox.ts'
import { createTranscriptFeed, type TranscriptFeed } from './transcript-feed.ts'

/** The client's end of a connection, however it is reached. */
export interface Peer {
  /** A desktop's connections, for its windows and for itself, are `app`. */
  kind: 'app' | 'subcommand'
  /** It is on another machine. Its link may drop at any time, and what it began then goes on. */
  isRemote?: boolean
  deliver: Deliver
  keychain?: Keychain
  /** Set for a client in another process. */
  process?: {
    pid: number
    /** As its own environment has it. It stands in where the host cannot read another process's environment. */
    agentSession?: string
  }
}

/** What the host keeps for one client. All of it ends with the connection. */
export interface Connection {
  id: string
  peer: Peer
  outbox: Outbox
  transcripts: TranscriptFeed
  /** Keeps a subscription under a name, and ends the one that had that name. */
  hold(name: string, end: () => void): void
  release(name: string): void
  close(): void
}

export function createConnection(peer: Peer): Connection {
  const outbox = createOutbox(peer.deliver)
  const held = new Map<string, () => void>()
  let isClosed = false

  function release(name: string): void {
    const end = held.get(name)
    held.delete(name)
    end?.()
  }

  return {
    id: randomUUID(),
    peer,
    outbox,
    transcripts: createTranscriptFeed((update) => outbox.send('transcript', update), peer.isRemote),
    release,

    hold(name, end) {
      release(name)
      // A call that was under way can outlast its connection.
      if (isClosed) end()
      else held.set(name, end)
    },

    close() {
      isClosed = true
      outbox.close()
      for (const name of [...held.keys()]) release(name)
    },
  }
}
