/** Leaves room below a worktree within the 260 characters of a Windows path. */
const NAME_CHARS = 32

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? []

/** A part of a branch's or a folder's name that git and every file system take. It never starts with `_`. */
export function slugOf(name: string): string {
  return [...wordsOf(name).join('-')].slice(0, NAME_CHARS).join('').replace(/-$/, '') || 'work'
}

const WINDOWS_DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)$/

/** A slug that is not among `taken`. */
export function freeSlug(name: string, taken: readonly string[]): string {
  const slug = slugOf(name)
  let free = slug
  for (let number = 2; taken.includes(free) || WINDOWS_DEVICE.test(free); number++) free = `${slug}-${number}`
  return free
}

/** Enough to tell one task's branch from another's. */
const BRANCH_WORDS = 4

const FILLER = new Set(
  `a an the this that these those it its is are was were be been am i we you me my our your us please can could would will
  should want need let lets s to of in on at for from with by as and or but so if when why how what do does there here
  just also some sometimes out up`.split(/\s+/),
)

/** A name for a task's branch, from the first words of its title that say something. It is none of the `branches`. */
export function branchNameFor(title: string, branches: readonly string[]): string {
  const words = wordsOf(title)
  const telling = words.filter((word) => !FILLER.has(word))
  const name = (telling.length > 0 ? telling : words).slice(0, BRANCH_WORDS).join('-')
  // Git keeps a branch as a file, so `fix` cannot stand beside `fix/login`. Some file systems ignore case.
  const taken = branches.map((branch) => branch.toLowerCase().replace(/\/.*/, ''))
  return freeSlug(name, [...taken, 'head'])
}
