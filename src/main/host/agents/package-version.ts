import { readFile, realpath } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { z } from 'zod'
import { parseJson } from '#core/json.ts'

/** The version of the npm package that a program belongs to, if that has this name. No process is started. */
export async function packageVersion(program: string, name: string): Promise<string | undefined> {
  const manifest = z.object({ name: z.literal(name), version: z.string() })
  const folder = dirname(await realpath(program).catch(() => program))
  // A package's program is at its top, or in a folder such as `bin`.
  for (const top of [folder, dirname(folder)]) {
    const text = await readFile(join(top, 'package.json'), 'utf8').catch(() => '')
    const version = manifest.safeParse(parseJson(text)).data?.version
    if (version) return version
  }
  return undefined
}
