import { createHash } from 'node:crypto'
import { readdir, readFile } from 'node:fs/promises'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { promisify } from 'node:util'
import { gzip } from 'node:zlib'
import type { Bundle } from '../../system/bundle.ts'
import { isMissing } from '../../system/files/folder.ts'
import { VERSION } from '../../system/version.ts'

/** The other systems' binaries are 24 MB, and no host runs there. */
const PTY_PARTS = [
  'package.json',
  'lib',
  ...['linux', 'darwin'].flatMap((os) => [`prebuilds/${os}-x64`, `prebuilds/${os}-arm64`]),
]
/** Only an installer or a window has a use for these. */
const NOT_FOR_A_HOST = /^resources\/(icons|linux|macos|windows)\//

/** Runs on the other machine, with the packed file and the folder to make as its arguments. */
export const UNPACK = `
const fs = require("fs"), path = require("path"), [packed, folder] = process.argv.slice(1)
for (const [name, mode, data] of JSON.parse(require("zlib").gunzipSync(fs.readFileSync(packed)))) {
  const file = path.join(packed + ".files", name)
  fs.mkdirSync(path.dirname(file), { recursive: true })
  fs.writeFileSync(file, data, { encoding: "base64", mode })
}
try { fs.renameSync(packed + ".files", folder) } catch (error) { if (!fs.existsSync(folder)) throw error }`

/** All that a host needs beside Node. */
export interface HostBuild {
  /** The version and a digest of the files, so a folder of this name never has to change. */
  name: string
  /** For `UNPACK`, which needs no other program there. */
  pack(): Promise<Buffer>
}

interface File {
  name: string
  mode: number
  data: Buffer
}

function unlessMissing(error: unknown): undefined {
  if (!isMissing(error)) throw error
}

/** An app's archive has no recursive listing and no modes, and `stat` there prints a warning. What is missing gives nothing. */
async function readAll(path: string, name: string): Promise<File[]> {
  if (NOT_FOR_A_HOST.test(name)) return []
  const inside = await readdir(path).catch(unlessMissing)
  if (inside)
    return (await Promise.all(inside.sort().map((each) => readAll(join(path, each), `${name}/${each}`)))).flat()
  const data = await readFile(path).catch(unlessMissing)
  if (!data) return []
  const isProgram = /\/(prebuilds|vendor)\//.test(name) || data.toString('latin1', 0, 2) === '#!'
  return [{ name, mode: isProgram ? 0o755 : 0o644, data }]
}

async function readBuild(bundle: Bundle): Promise<HostBuild> {
  const pty = dirname(createRequire(import.meta.url).resolve('node-pty/package.json'))
  const parts = await Promise.all([
    readAll(dirname(bundle.script('cli')), 'out/main'),
    readAll(bundle.resources, 'resources'),
    ...PTY_PARTS.map((part) => readAll(join(pty, part), `node_modules/node-pty/${part}`)),
  ])
  const files = [{ name: 'package.json', mode: 0o644, data: Buffer.from('{"type":"module"}') }, ...parts.flat()]
  const digest = createHash('sha256')
  for (const { name, data } of files) digest.update(`${name}\0${data.length}\0`).update(data)
  return {
    name: `${VERSION}-${digest.digest('hex').slice(0, 12)}`,
    pack: () =>
      promisify(gzip)(JSON.stringify(files.map(({ name, mode, data }) => [name, mode, data.toString('base64')]))),
  }
}

const builds = new WeakMap<Bundle, Promise<HostBuild>>()

/** It is read once, so all hosts and all attempts get the build that this process is. */
export function hostBuildOf(bundle: Bundle): Promise<HostBuild> {
  const build = builds.get(bundle) ?? readBuild(bundle)
  builds.set(bundle, build)
  build.catch(() => builds.delete(bundle))
  return build
}
