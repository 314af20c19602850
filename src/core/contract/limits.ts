// The limits that the page keeps to as well. Apart from the contract, so that it need not load the schemas.

/** It is one argument of git, and Windows allows a command line 32,767 characters. */
export const MAX_COMMIT_MESSAGE_CHARS = 16_000

/** A week. */
export const MAX_IDLE_MINUTES = 10_080

/** More transcripts than any screen shows at once. */
export const MAX_WATCHED_SESSIONS = 64

/** The files whose texts are asked for at once. At their largest, they just fit in what git may print. */
export const MAX_TEXTS_AT_ONCE = 7

/** A file's whole text crosses to the viewer, and back with each save. */
export const MAX_VIEWED_FILE_BYTES = 4 * 1024 * 1024

/** The paths that are looked up at once. Each takes a few calls to the file system. */
export const MAX_LOCATED_PATHS = 200

/** GitHub's own limits for a pull request. */
export const MAX_REQUEST_TITLE_CHARS = 256
export const MAX_REQUEST_BODY_CHARS = 65_536

/** A file that is dropped on a session of another host crosses the link in one message. */
export const MAX_UPLOAD_BYTES = 30 * 1024 * 1024
