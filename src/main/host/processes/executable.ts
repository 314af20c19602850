import { readFile } from 'node:fs/promises'
import { win32 } from 'node:path'
import { stripVTControlCharacters } from 'node:util'
import which from 'which'
import { fail, messageOf, ok, type Result } from '#core/result.ts'
import { type Environment, keyOf } from './child-environment.ts'
import { checkProgram } from './launch-checks.ts'
import { probe } from './probe.ts'
import { planSearch, type Search } from './search-paths.ts'
import { isShim, parseShim } from './windows-shim.ts'

/** Some agents load a large bundle before they print their version. */
const VERSION_DEADLINE_MS = 15_000
/** A version or an error is shown on one line. */
const MAX_SHOWN_CHARS = 200
/** What can be started on Windows, directly or as a shim. */
const WINDOWS_EXTENSIONS = ['.com', '.exe', '.bat', '.cmd', '.ps1']

export interface Executable {
  file: string
  /** What the real target of a Windows shim needs before the agent's own arguments. */
  args: string[]
}

/** The system that is searched, so that the rules for Windows can be tested anywhere. */
export interface SearchedSystem {
  platform: NodeJS.Platform
  /** Asked only on Windows, as is `readText`. */
  isProgram(file: string): Promise<boolean>
  readText(file: string): Promise<string>
}

const thisSystem: SearchedSystem = {
  platform: process.platform,
  isProgram: async (file) => (await checkProgram(file)).ok,
  readText: (file) => readFile(file, 'utf8').catch(() => ''),
}

/** Finds a bare name on the PATH or in the usual places, or checks a path: absolute, from `~/`, or from `cwd`. */
export async function findExecutable(
  command: string,
  env: Environment,
  cwd?: string,
  system = thisSystem,
): Promise<Result<Executable, { searched: string[] }>> {
  const search = planSearch(command, env, cwd, system.platform)
  const found =
    system.platform === 'win32' ? await findOnWindows(command, search, env, system) : await findOnPosix(command, search)
  if (found) return ok(found)
  return fail({ searched: 'file' in search ? [search.file] : search.folders })
}

async function findOnPosix(command: string, search: Search): Promise<Executable | undefined> {
  // A home folder may have a colon in its name, but never a NUL.
  const file =
    'file' in search
      ? await which(search.file, { nothrow: true })
      : await which(command, { path: search.folders.join('\0'), delimiter: '\0', nothrow: true })
  return file ? { file, args: [] } : undefined
}

/** Not `which`: on Windows it always looks in the current folder first, where a repository could put its own `claude`. */
async function findOnWindows(
  command: string,
  search: Search,
  env: Environment,
  system: SearchedSystem,
): Promise<Executable | undefined> {
  const paths = 'file' in search ? [search.file] : search.folders.map((folder) => win32.join(folder, command))
  const pathExt = env[keyOf(env, 'PATHEXT', 'win32')]
  for (const file of paths.flatMap((path) => withExtensions(path, pathExt))) {
    if (!(await system.isProgram(file))) continue
    if (!isShim(file)) return { file, args: [] }
    const target = await followShim(file, env, system)
    if (target) return target
  }
  return undefined
}

/** Never the bare name: npm puts a script for Git Bash there, which Windows cannot start. */
function withExtensions(file: string, pathExt: string | undefined): string[] {
  if (WINDOWS_EXTENSIONS.includes(win32.extname(file).toLowerCase())) return [file]
  const listed = pathExt ? pathExt.toLowerCase().split(';') : WINDOWS_EXTENSIONS
  const extensions = new Set([...listed.filter((extension) => WINDOWS_EXTENSIONS.includes(extension)), '.ps1'])
  return [...extensions].map((extension) => file + extension)
}

async function followShim(shim: string, env: Environment, system: SearchedSystem): Promise<Executable | undefined> {
  const target = parseShim(shim, await system.readText(shim))
  if (!target || !(await system.isProgram(target.file))) return undefined
  if (!target.needsNode) return { file: target.file, args: [] }
  for (const command of [win32.join(win32.dirname(shim), 'node.exe'), 'node.exe']) {
    const node = await findExecutable(command, env, undefined, system)
    if (node.ok) return { file: node.value.file, args: [target.file] }
  }
  return undefined
}

/** The line of `--version` that holds the version. */
export async function probeVersion(
  { file, args }: Executable,
  env: Environment,
  deadlineMs = VERSION_DEADLINE_MS,
): Promise<Result<string>> {
  const outcome = await probe(file, [...args, '--version'], env, deadlineMs)
  const problem = (what: string) => fail(`${file} --version ${what}. Check that it runs in a terminal, then try again.`)
  switch (outcome.type) {
    case 'timed-out':
      return problem(`did not answer in ${deadlineMs / 1000} seconds`)
    case 'failed':
      return problem(`could not be started (${messageOf(outcome.error)})`)
    case 'exited': {
      const { code, stdout, stderr } = outcome
      if (code !== 0) return problem(`ended with code ${code} (${pickLine(stderr + stdout, /error/i) ?? 'no output'})`)
      const version = pickLine(`${stdout}\n${stderr}`, /\d\.\d/)
      return version ? ok(version) : problem('printed nothing')
    }
  }
}

/** The first line that matches, or else the first with any text. */
function pickLine(output: string, wanted: RegExp): string | undefined {
  const lines = stripVTControlCharacters(output).trim().split('\n')
  const line = (lines.find((text) => wanted.test(text)) ?? lines[0])?.trim()
  // A cut through a surrogate pair leaves half of it, which is dropped.
  return line ? line.slice(0, MAX_SHOWN_CHARS).replace(/\p{Surrogate}$/u, '') : undefined
}
