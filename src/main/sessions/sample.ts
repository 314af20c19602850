import { mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'

/** `fs.cp` cannot read from the archive that an installed app lives in. */
async function copyFolder(from: string, to: string): Promise<void> {
  await mkdir(to, { recursive: true })
  for (const entry of await readdir(from, { withFileTypes: true })) {
    const [source, target] = [join(from, entry.name), join(to, entry.name)]
    if (entry.isDirectory()) await copyFolder(source, target)
    else await writeFile(target, await readFile(source))
  }
}

/** Throw-away copies of the projects that come with Signalbox, one for each session. */
export function createSamples(resources: string, data: string) {
  const folderOf = (session: string) => join(data, 'samples', session, 'storefront')
  return {
    async copy(project: string, session: string): Promise<string> {
      await copyFolder(join(resources, project), folderOf(session))
      return folderOf(session)
    },
    remove: (session: string) => rm(dirname(folderOf(session)), { recursive: true, force: true }),
  }
}
