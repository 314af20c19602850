/** A repository on a forge. */
export interface RepositoryName {
  host: string
  /** As `owner/name`. Some forges have more levels. */
  path: string
}

export const nameOf = ({ host, path }: RepositoryName): string => `${host}/${path}`

export function parseName(name: string): RepositoryName {
  const [host = '', ...path] = name.split('/')
  return { host, path: path.join('/') }
}

/** Forges ignore the case of names. */
export const isSameRepository = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase()

/** An issue or a pull request. Without a repository, it is in the project's own. */
export interface Reference {
  repository?: RepositoryName
  number: number
}

/** Reads a text that is nothing but `#12`, `12`, or the address of an issue or a pull request. */
export function parseReference(typed: string): Reference | undefined {
  const text = typed.trim().replace(/^<(.*)>$/, '$1')
  const bare = /^#?([1-9]\d{0,8})$/.exec(text)
  if (bare) return { number: Number(bare[1]) }
  const address =
    /^(?:https?:\/\/)?(?:www\.)?(\w[\w.:-]*)\/([\w.-]+\/[\w.-]+)\/(?:issues|pull)\/([1-9]\d{0,8})(?:[/?#]\S*)?$/i
  const [, host, path, number] = address.exec(text) ?? []
  return host && path ? { repository: { host: host.toLowerCase(), path }, number: Number(number) } : undefined
}
