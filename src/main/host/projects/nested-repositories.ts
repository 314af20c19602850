import { join } from 'node:path'

/**
 * Git names an untracked repository inside a folder, such as the one that `cargo new` makes, and stops there.
 * This goes on into each. `list` gives git's paths for one folder, and bounds the work by its own deadline.
 */
export async function listAcrossRepositories(
  folder: string,
  list: (folder: string) => Promise<string[]>,
): Promise<string[]> {
  const paths: string[] = []
  const repositories = ['']
  for (const prefix of repositories) {
    for (const path of await list(join(folder, prefix))) {
      if (path.endsWith('/')) repositories.push(prefix + path)
      else paths.push(prefix + path)
    }
  }
  return paths
}
