import { existsSync } from 'node:fs'
import { cp, lstat, mkdir, readlink, rm, symlink } from 'node:fs/promises'
import { dirname, isAbsolute, join, relative, resolve } from 'node:path'
import { isWithin } from '../../system/files/folder.ts'

async function replaceLink(path: string, target: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true })
  await rm(path, { force: true })
  await symlink(target, path)
}

/**
 * Copies files from one checkout to another, over any earlier copy. `cp` alone would point each link back at the first
 * checkout, whose code a check would then run, and would fail on a link that it has copied before.
 */
export async function copyFiles(from: string, to: string, paths: string[]): Promise<void> {
  const links: { source: string; copy: string; target: string }[] = []

  async function setLinksAside(source: string, copy: string): Promise<boolean> {
    const isLink = (await lstat(source)).isSymbolicLink()
    if (isLink) links.push({ source, copy, target: await readlink(source) })
    return !isLink
  }

  for (const path of paths) await cp(join(from, path), join(to, path), { recursive: true, filter: setLinksAside })
  for (const { copy, target } of links) {
    await replaceLink(copy, isAbsolute(target) && isWithin(from, target) ? join(to, relative(from, target)) : target)
  }
  // Only now, since one link may lead through another. What this checkout lacks is found in the first.
  for (const { source, copy, target } of links) {
    if (!existsSync(copy)) await replaceLink(copy, resolve(dirname(source), target))
  }
}
