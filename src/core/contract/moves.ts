import { z } from 'zod'
import { MAX_LINE_BYTES } from '../log.ts'
import type { SessionView } from '../session/session.ts'
import { hostName } from '../settings.ts'
import { commit, id, label, path, takes } from './operation.ts'

/** A parcel is held in memory at both ends. So is each of its parts, once it is no longer compressed. */
export const MAX_PARCEL_BYTES = 256 * 1024 * 1024
export const CHUNK_BYTES = 1024 * 1024
const MAX_COMMITS = 5000

export const commits = z.array(commit).max(MAX_COMMITS)
export const chunk = z.string().max(Math.ceil(CHUNK_BYTES / 3) * 4)
const prompt = z.string().max(MAX_LINE_BYTES).optional()

/** What another host needs in order to say whether it can take a task. */
export interface TaskOutline {
  agent: string
  /** The name of the repository's folder. */
  name: string
  /** Commits of its history. A repository that has any of them is the same one. */
  landmarks: string[]
}

export interface MoveProgress {
  session: string
  step: 'checking' | 'packing' | 'sending' | 'unpacking'
  bytes: number
  bytesDone: number
}

export interface Moved {
  /** The one that carries on. */
  session: SessionView
  /** What was left undone where it came from. */
  remark?: string
}

/** One client takes both hosts through these. A connection has one parcel at most, which ends with it. */
export const moveOperations = {
  /** Fails if it cannot be moved. */
  outlineTask: takes({ session: id }).gives<TaskOutline>(),
  findRepositories: takes({ name: label, landmarks: commits }).gives<string[]>(),
  /** Fails if the task could not go on there. Gives commits that need not be sent. */
  checkDestination: takes({ folder: path, agent: id, landmarks: commits }).gives<string[]>(),
  /** Stops the session, and keeps it from starting for as long as the parcel lasts. */
  packTask: takes({ session: id, without: commits }).gives<{ bytes: number }>(),
  /** Gives base64. */
  readParcel: takes({ offset: z.int().nonnegative() }).gives<string>(),
  appendToParcel: takes({ chunk }).gives(),
  /** `isTrusted`: it was packed on the user's own machine. With `goesOn`, a turn that the move stopped is taken up. */
  unpackTask: takes({
    folder: path,
    agent: id,
    from: label,
    isTrusted: z.boolean(),
    runsSetup: z.boolean(),
    obeysConfig: z.boolean(),
    goesOn: z.boolean(),
    prompt,
  }).gives<SessionView>(),
  /** The packed task has arrived. Gives what stays behind, if anything does. */
  leaveTask: takes({ to: label }).gives<string | null>(),
}

/** The desktop answers these. Without `to`, the task comes to this machine. */
export const desktopMoveOperations = {
  /** Gives the folders of that host that hold the task's repository. */
  planMove: takes({ session: id, to: hostName.optional() }).gives<string[]>(),
  /** For files that come from another host, the user's consent to run the set-up on them, and to obey their hooks. */
  moveTask: takes({
    session: id,
    to: hostName.optional(),
    folder: path,
    prompt,
    runsSetup: z.boolean().optional(),
    obeysConfig: z.boolean().optional(),
  }).gives<Moved>(),
  /** It has no effect once all has been sent. */
  cancelMove: takes({ session: id }).gives(),
}

export interface MoveEvents {
  moveProgress: MoveProgress
}
