import { z } from 'zod'
import { MAX_LOCATED_PATHS, MAX_UPLOAD_BYTES, MAX_VIEWED_FILE_BYTES } from './limits.ts'
import { id, label, path, takes } from './operation.ts'

export interface FileListing {
  /** From the session's folder, without what git ignores. */
  paths: string[]
  /** The folder has more. */
  more: boolean
}

/** A text file as the viewer shows it. */
export interface ViewedFile {
  /** With a line feed for every line end, and without a byte order mark. */
  text: string
  /** Differs whenever the file's bytes do. */
  version: string
  /** Why it cannot be saved. */
  readOnly?: string
}

/** Each is opened and typed in by hand. */
const MAX_UNSAVED_FILES = 10_000

const version = z.string().max(100)

/** A path is from the session's folder, or absolute. One that leads out of the session's workspace is refused. */
export const fileOperations = {
  listFiles: takes({ session: id }).gives<FileListing>(),
  /** The few files and folders in a folder that match best. A folder among them ends in a slash. */
  findFiles: takes({ folder: path, query: label }).gives<string[]>(),
  /** For each path that a text names: the file that it stands for, from the session's folder, or `null`. */
  locateFiles: takes({ session: id, paths: z.array(path).max(MAX_LOCATED_PATHS) }).gives<(string | null)[]>(),
  /** Gives `null` while the file is still at the `known` version. */
  readFile: takes({ session: id, path, known: version.optional() }).gives<ViewedFile | null>(),
  /** The edits stay in the window. The host has their files' names, so that a subcommand's clean-up spares them. */
  noteUnsavedFiles: takes({ session: id, paths: z.array(path).max(MAX_UNSAVED_FILES) }).gives(),
  /** Gives a copy of a file to the host of `folder`, where its agents can read it. Gives the copy's path there. */
  uploadFile: takes({
    folder: path,
    name: label,
    base64: z.string().max(MAX_UPLOAD_BYTES * (4 / 3) + 4),
  }).gives<string>(),
  /** Gives the new version. If the file is no longer at `version`, nothing is written and the code is `conflict`. */
  saveFile: takes({ session: id, path, text: z.string().max(MAX_VIEWED_FILE_BYTES), version }).gives<string>(),
}
