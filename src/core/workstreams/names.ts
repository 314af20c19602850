/** Leaves room below a worktree within the 260 characters of a Windows path. */
const NAME_CHARS = 32

/** A part of a branch's or a folder's name that git and every file system take. It never starts with `_`. */
export function slugOf(name: string): string {
  const words = name.toLowerCase().match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? []
  return [...words.join('-')].slice(0, NAME_CHARS).join('').replace(/-$/, '') || 'work'
}

const WINDOWS_DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)$/

/** A slug that is not among `taken`. */
export function freeSlug(name: string, taken: readonly string[]): string {
  const slug = slugOf(name)
  let free = slug
  for (let number = 2; taken.includes(free) || WINDOWS_DEVICE.test(free); number++) free = `${slug}-${number}`
  return free
}
