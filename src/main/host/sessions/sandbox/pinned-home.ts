// A hidden file is covered by a mount, which Linux drops when the file is replaced from outside. Git, zsh and Claude
// Code replace theirs all day. So a sandbox gets a home folder of its own, with each entry as it was at the start.
import { lstat, readdir, readlink } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { realPathOf } from '../../../system/files/checkout.ts'
import { isWithin } from '../../../system/files/folder.ts'
import { accessTo, type FilePlan, isInView, type PinnedFolder } from '../../processes/sandbox/plan.ts'

/** Each entry is a mount, and 100 take about 0.1 s. Folders and dotfiles are all kept. */
const MAX_LOOSE_FILES = 100
/** Of the dotfiles, those that a user changes for a program to see. The rest are programs' own, and never at rest. */
const SETTINGS = /(?:rc|rc\.\w+|config)$/

export interface PinnedHome extends PinnedFolder {
  /** False once the real folder differs in a way that a user would expect a program to see. */
  isCurrent(): Promise<boolean>
}

async function listEntries(folder: string, files: FilePlan) {
  const entries = await Promise.all(
    (await readdir(folder)).map(async (name) => {
      const path = join(folder, name)
      // It has just gone, or is a mount whose server has.
      const stats = await lstat(path).catch(() => undefined)
      return stats ? [{ name, path, stats, isHidden: accessTo({ ...files, guarded: [] }, path) === 'hidden' }] : []
    }),
  )
  return entries.flat()
}

type Entry = Awaited<ReturnType<typeof listEntries>>[number]

function signatureOf(entries: Entry[]): string {
  const matters = ({ name, isHidden }: Entry) => !isHidden && (!name.startsWith('.') || SETTINGS.test(name))
  return JSON.stringify(entries.filter(matters).map(({ name, stats }) => [name, stats.ino]))
}

/** Gives nothing for a home that is itself to be written in. */
export async function pinHome(home: string, files: FilePlan): Promise<PinnedHome | undefined> {
  const folder = realPathOf(home)
  if (process.platform !== 'linux' || folder === '/' || accessTo(files, folder) !== 'readable') return undefined
  const all = await listEntries(folder, files)
  const loose = all.filter(({ name, stats }) => stats.isFile() && !name.startsWith('.'))
  const leftOut = new Set(loose.sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs).slice(MAX_LOOSE_FILES))
  const entries = await Promise.all(
    all
      .filter((entry) => !leftOut.has(entry))
      .map(async ({ path, stats, isHidden }) => ({
        path,
        link: stats.isSymbolicLink() ? await readlink(path) : undefined,
        isBlank: isHidden && stats.isFile(),
      })),
  )
  const atStart = signatureOf(all)
  return { folder, entries, isCurrent: async () => signatureOf(await listEntries(folder, files)) === atStart }
}

/** The hidden paths that would still show if they were made or replaced from outside. */
export function hiddenOnlyByMount({ hidden }: FilePlan, home: PinnedFolder | undefined): string[] {
  const paths = process.platform === 'linux' ? [...new Set(hidden.map(realPathOf))] : []
  const outermost = paths.filter((path) => !paths.some((other) => other !== path && isWithin(other, path)))
  return outermost.filter((path) => dirname(path) !== home?.folder && isInView(home, path))
}
