import { normalize } from 'node:path'
import { isWithin } from '#core/shell/paths.ts'

/** What a confined process can do with files. All paths are absolute. Whatever is not named can only be read. */
export interface FilePlan {
  writable: string[]
  /** Read-only, although they lie in what is writable. Some may not exist. */
  guarded: string[]
  hidden: string[]
  /** Folders that are empty inside the sandbox, and whose new files vanish with it. Elsewhere than on Linux, none. */
  throwaway: string[]
  /** Read-only, although they lie in what is hidden or throwaway. */
  readable: string[]
  /** Folders to make in a throwaway one, so that no file can get their names. */
  blockers: string[]
}

export type Access = Exclude<keyof FilePlan, 'blockers'>

/** The programs that a sandbox is made of, by their paths. Only Linux needs them. */
export interface SandboxTools {
  bwrap: string
  socat: string
  seccomp: string
}

/** A folder that a sandbox sees with these entries, whatever is made or replaced in it later. */
export interface PinnedFolder {
  folder: string
  /** A `link` has its target. A blank file reads as nothing. */
  entries: { path: string; link?: string; isBlank: boolean }[]
}

/** All that is needed to confine a process. */
export interface SandboxPlan {
  files: FilePlan
  home?: PinnedFolder
  /** Writes to files of these names are reported even where they are allowed. */
  watchedNames: string[]
  withheldVariables: string[]
  /** The socket that the agent's hook must reach. */
  hookSocket?: string
  tools?: SandboxTools
  /** The script that runs first inside, and the agent that makes Java use the proxy. */
  insideScript: string
  javaAgent: string
}

/** On Linux no socket file can be opened inside, so the agent's hook connects to this port. */
export const HOOK_PORT = 3127

/** By its name alone: links are not followed. */
export function accessTo(files: FilePlan, named: string): Access {
  const path = normalize(named)
  if (files.guarded.some((root) => isWithin(root, path))) return 'guarded'
  let innermost: { access: Access; root: string } = { access: 'readable', root: '' }
  // Of two lists that name the same path, the later one holds.
  for (const access of ['hidden', 'throwaway', 'readable', 'writable'] as const) {
    for (const root of files[access]) {
      if (root.length >= innermost.root.length && isWithin(root, path)) innermost = { access, root }
    }
  }
  return innermost.access
}

/** False for what was made at the top of the folder after it was pinned. A sandbox has no place for that. */
export function isInView(pinned: PinnedFolder | undefined, path: string): boolean {
  if (!pinned || path === pinned.folder || !isWithin(pinned.folder, path)) return true
  return pinned.entries.some((entry) => isWithin(entry.path, path))
}
