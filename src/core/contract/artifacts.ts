import { z } from 'zod'
import { id, path, takes } from './operation.ts'

/** A file that the latest turn's artifacts name. `dropped`: it will never be written. */
export interface Draft {
  /** Its action's id. */
  id: string
  path: string
  state: 'streaming' | 'waiting' | 'written' | 'dropped'
  length: number
}

/** A command that an action has started. Its id is the action's, and also names its terminal. */
export interface CommandView {
  id: string
  command: string
  running: boolean
  /** It can be started again. */
  isServer: boolean
  /** Where a server answers. */
  url?: string
  /** How a server failed after it had started. */
  crash?: { code: number; output: string; at: number }
}

/** What a session's artifacts are doing now. None of it is stored. */
export interface WorkbenchView {
  session: string
  /** How many artifacts have opened since Signalbox started, and how many of those have settled. */
  opened: number
  settled: number
  /** The one that was begun last is last. */
  drafts: Draft[]
  commands: CommandView[]
}

export const artifactOperations = {
  /** Sends `workbench` for this session, now and at each change. */
  watchWorkbench: takes({ session: id }).gives(),
  /** A file in the session's folder, and what it held before an artifact wrote it. `null` is no file. */
  workbenchFile: takes({ session: id, path }).gives<{ text: string | null; replaced?: string | null }>(),
  draftText: takes({ session: id, draft: id, from: z.int().nonnegative() }).gives<string>(),
  /** Answers when the server is up again, or has ended. */
  restartServer: takes({ session: id, command: id }).gives(),
}

export interface ArtifactEvents {
  workbench: WorkbenchView
}
