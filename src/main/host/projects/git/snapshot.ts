import { copyFile, lstat, stat, utimes } from 'node:fs/promises'
import { fieldsOf, type Git, joinFields, lineOf } from './git.ts'
import { onDisk } from './names.ts'
import { type Repository, withScratchIndex } from './repository.ts'
import { readStatus } from './status.ts'
import { GITLINK } from './trees.ts'

/** A larger untracked file is data or a build's output, and each version of it would stay in the repository. */
export const MAX_UNTRACKED_FILE_MB = 5
/** Untracked files are read anew for each snapshot. These many take git a second or two. */
const MAX_UNTRACKED_MB = 100
const MAX_UNTRACKED_FILES = 5000
const MB = 1024 * 1024

/**
 * Git makes a new compressor for each file, whose memory glibc hands back to the system and fetches again each time.
 * Keeping it stores thousands of files a third faster. Other systems ignore the variable.
 */
const KEEP_MEMORY = { MALLOC_TRIM_THRESHOLD_: String(8 * MB) }

const TOO_MUCH =
  `The folder has more than ${MAX_UNTRACKED_FILES.toLocaleString('en')} untracked files, or ${MAX_UNTRACKED_MB} MB of them. ` +
  'Commit them, or add them to .gitignore.'

/** The folder's files at one moment. */
export interface Snapshot {
  tree: string
  /** What was there but is not in the tree: ignored or large files, and other repositories. A folder ends in a slash. */
  leftOut: string[]
}

export interface LiveSnapshot extends Snapshot {
  large: string[]
  uncommitted: Set<string>
  /** The repositories inside the folder that it has no gitlink for. */
  untrackedRepositories: string[]
  mayHaveGitlinks: boolean
}

/** The user's index knows which files are unchanged, which saves reading them all. */
export async function copyIndex(from: string, to: string): Promise<void> {
  const found = await stat(from).catch(() => undefined)
  if (!found) return
  await copyFile(from, to)
  // Git distrusts entries as young as their index. A copy that looked newer would hide an edit made in that moment.
  await utimes(to, found.atime, Math.floor(found.mtimeMs / 1000))
}

async function findLarge(folder: string, untracked: string[]): Promise<Set<string>> {
  if (untracked.length > MAX_UNTRACKED_FILES) throw new Error(TOO_MUCH)
  const large = new Set<string>()
  let total = 0
  await Promise.all(
    untracked.map(async (name) => {
      const { size } = await lstat(onDisk(folder, name)).catch(() => ({ size: 0 }))
      if (size > MAX_UNTRACKED_FILE_MB * MB) large.add(name)
      else total += size
    }),
  )
  if (total > MAX_UNTRACKED_MB * MB) throw new Error(TOO_MUCH)
  return large
}

/** The index tells this several times as fast as a tree, each of whose folders git would have to unpack. */
function hasGitlinks(git: Git): Promise<boolean> {
  const isIn = (entries: Buffer) => entries.includes(`${GITLINK} `)
  // The list can be too long to read.
  return git(['ls-files', '-z', '--stage']).then(isIn, () => true)
}

/**
 * Stores one repository's own files as a tree. It writes objects and nothing else, so the repository should come from
 * `writingTo`. The gitlinks at `plainFolders` are read as ordinary folders.
 */
export function takeSnapshot(repository: Repository, plainFolders: string[] = []): Promise<LiveSnapshot> {
  return withScratchIndex(repository, async (git, index) => {
    async function update(names: string[], ...flags: string[]): Promise<void> {
      if (names.length > 0)
        await git(['update-index', ...flags, '-z', '--stdin'], { input: joinFields(names), env: KEEP_MEMORY })
    }
    await copyIndex(repository.indexFile, index)
    await update(plainFolders, '--force-remove')
    const entries = await readStatus({ ...repository, git }, { ignored: true })
    const named = (code: RegExp) => entries.filter((entry) => code.test(entry.code)).map(({ path }) => path)
    const isFolder = (name: string) => name === '' || name.endsWith('/')
    const untracked = named(/\?\?/).filter((name) => !isFolder(name))
    const large = await findLarge(repository.folder, untracked)

    await update(named(/[^U]D/), '--force-remove')
    // A conflict outside the folder would stop the tree from being written.
    if (repository.prefix !== '') {
      const unmerged = fieldsOf(await git(['ls-files', '-z', '--unmerged', '--', ':/', ':!.']))
      await update(
        unmerged.map((entry) => entry.slice(entry.indexOf('\t') + 1)),
        '--force-remove',
      )
    }
    const present = [...named(/.[MTAU]|UD/), ...untracked.filter((name) => !large.has(name))]
    await update(present, '--add', '--remove', '--replace')

    const [tree, mayHaveGitlinks] = await Promise.all([git(['write-tree']).then(lineOf), hasGitlinks(git)])
    return {
      tree,
      mayHaveGitlinks,
      leftOut: [...named(/!!/), ...named(/\?\?/).filter(isFolder), ...large],
      large: [...large],
      uncommitted: new Set(named(/[^!]/)),
      untrackedRepositories: named(/\?\?/).flatMap((name) => (name.endsWith('/') ? [name.slice(0, -1)] : [])),
    }
  })
}
