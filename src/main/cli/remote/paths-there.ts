import { parse, relative, sep } from 'node:path'
import type { Tunnel } from '../../client/remote/tunnel.ts'
import { isWithin } from '../../system/files/folder.ts'
import type { Invocation } from '../arguments.ts'
import { resolveTyped } from '../typed-path.ts'

const withSlashes = (path: string) => path.replaceAll(sep, '/')

/**
 * What an argument may mean on the other machine, likeliest first. The shell here has already made `~` into this
 * machine's home folder. The last is named if none exists, and a relative one starts at the home folder there.
 */
function meaningsOf(path: string, home: string, cwd: string): string[] {
  const asItIs = `/${withSlashes(path.slice(parse(path).root.length))}`
  const fromHome = isWithin(home, path) ? [withSlashes(relative(home, path)) || '.'] : []
  const asTyped = path !== cwd && isWithin(cwd, path) ? [withSlashes(relative(cwd, path))] : []
  return [asItIs, ...fromHome, ...asTyped, fromHome[0] ?? asItIs]
}

/** The same invocation, with each of its paths as it is on the other machine. The file of an export stays here. */
export async function withPathsThere(invocation: Invocation, tunnel: Tunnel, home: string): Promise<Invocation> {
  const cwd = process.cwd()
  async function there(path: string): Promise<string> {
    const found = await tunnel.locate(meaningsOf(path, home, cwd))
    if (!found.ok) throw new Error(found.error)
    return found.value
  }

  const moved = structuredClone(invocation)
  switch (moved.command) {
    case 'import':
      moved.paths = await Promise.all(moved.paths.map(there))
      break
    case 'open':
      if (moved.request.start) moved.request.start.folder = await there(moved.request.start.folder)
      break
    case 'session':
    case 'addon':
      if ('folder' in moved.request) moved.request.folder = await there(moved.request.folder)
      break
    case 'search':
      if (moved.request.query.folder) moved.request.query.folder = await there(moved.request.query.folder)
      break
    case 'workstreams': {
      const { specs } = moved.request.place
      // The working folder may have no match there, so the specs say which repository is meant.
      const folder = await there(specs === undefined ? cwd : resolveTyped(cwd, specs))
      moved.request.place = { folder, specs: specs === undefined ? undefined : folder }
    }
  }
  return moved
}
