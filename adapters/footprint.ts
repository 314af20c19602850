/** What an agent's own program needs when it is confined. Paths are absolute. */
export interface Footprint {
  /** The folders with its state and its sign-in. It can write there, and no other agent can read them. */
  folders: string[]
  /** More of its own, which no other agent can read and it cannot change. */
  secrets?: string[]
  /** What configures it or runs with it, and so stays read-only in those folders. A folder's path ends in a slash. */
  settings?: string[]
  /** Folders from which another of its processes would run code, so each sandbox has an empty one of its own. */
  throwaway?: string[]
  /** Parts of read-only paths that it tries to write as it runs, and does without. No step is blamed for those. */
  housekeeping?: string[]
  /**
   * Files that it would write among its settings as it starts, and cannot start without. Each is written for it, if its
   * folder is there. A relative path counts from the session's folder and from each above it in the workspace.
   */
  firstFiles?: { path: string; text: string }[]
  /** The sites of its model and its sign-in. A star at the start stands for any text. */
  sites: string[]
  /** Sites that it calls in passing and does without. They are refused with no question. */
  needlessSites?: string[]
  /** Likewise, but only until its first step, since a step may have a real need of them. */
  needlessAtStart?: string[]
  /** The user's files that may give its model another address. */
  addressFiles?: string[]
  /** The user's file that tells the agent's own sandbox what to hide, which then stays hidden in ours. */
  ownLimits?: { file: string; hiddenBy(text: string): string[] }
  /** The cloud that serves its model, if the key to that cloud is its sign-in. */
  cloud?: 'aws' | 'google' | 'azure'
}

export type FindFootprint = (env: Readonly<Record<string, string | undefined>>, home: string) => Footprint

/** The paths of these names in a folder. */
export const under = (folder: string, names: string[]): string[] => names.map((name) => `${folder}/${name}`)
