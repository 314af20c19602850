import { mkdir, mkdtemp, rename, rm, symlink } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import type { AddonContents } from '#core/addons/resolve.ts'
import { fail, ok, type Result } from '#core/result.ts'
import { copyFolder } from './copy.ts'
import { compileAddon, exists, readAddon } from './read.ts'

/** It is hidden from the scan, and on the same disk, so that a rename is all or nothing. */
async function makeWorkFolder(root: string): Promise<string> {
  await mkdir(root, { recursive: true })
  return mkdtemp(join(root, '.work-'))
}

/** `rm` takes a link away without entering it. What cannot be deleted stays hidden, and harms nothing. */
const discard = (work: string) => rm(work, { recursive: true, force: true, maxRetries: 3 }).catch(() => {})

export function refusal({ folder, errors }: AddonContents): Result<never> {
  return fail([`${folder} was not installed:`, ...errors].join('\n'))
}

async function stage(source: AddonContents, staged: string, link: boolean): Promise<Result<void>> {
  // On Windows, only a junction needs no privilege.
  if (link) return ok(await symlink(source.folder, staged, 'junction'))
  const copied = await copyFolder(source.folder, staged, [
    '.git',
    '.signalbox',
    ...(source.packaged ? ['node_modules'] : []),
  ])
  if (!copied.ok) return copied
  // The source may have changed meanwhile, or have leant on something that was left out.
  const { errors } = await compileAddon(await readAddon(staged))
  return errors.length > 0 ? refusal({ ...source, errors }) : ok()
}

/** Puts a copy or a link at `destination`, in place of what is there. A failure leaves what was there. */
export async function putAddon(source: AddonContents, destination: string, link: boolean): Promise<Result<void>> {
  const work = await makeWorkFolder(dirname(destination))
  const staged = join(work, 'new')
  const old = join(work, 'old')
  let holdsOnlyCopy = false
  try {
    const ready = await stage(source, staged, link)
    if (!ready.ok) return ready
    if (await exists(destination)) {
      await rename(destination, old)
      holdsOnlyCopy = true
    }
    await rename(staged, destination).catch(async (error) => {
      if (holdsOnlyCopy) await rename(old, destination)
      holdsOnlyCopy = false
      throw error
    })
    holdsOnlyCopy = false
    return ok()
  } finally {
    if (!holdsOnlyCopy) await discard(work)
  }
}

/** Takes an addon's folder away whole, or only the link to it. */
export async function removeAddon(folder: string): Promise<void> {
  const work = await makeWorkFolder(dirname(folder))
  await rename(folder, join(work, 'old')).finally(() => discard(work))
}
