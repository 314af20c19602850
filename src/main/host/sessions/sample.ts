import { cp, rm } from 'node:fs/promises'
import { dirname, join } from 'node:path'

export const samplesFolderOf = (data: string): string => join(data, 'samples')

/** Throw-away copies of the projects that come with Signalbox, one for each session. */
export function createSamples(resources: string, data: string) {
  const folderOf = (session: string) => join(samplesFolderOf(data), session, 'storefront')
  return {
    async copy(project: string, session: string): Promise<string> {
      await cp(join(resources, project), folderOf(session), { recursive: true })
      return folderOf(session)
    },
    remove: (session: string) => rm(dirname(folderOf(session)), { recursive: true, force: true }),
  }
}
