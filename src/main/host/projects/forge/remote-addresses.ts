import { nameOf, type RepositoryName } from '#core/forge/addresses.ts'

/** Reads a remote's address. One on this machine gives nothing. A user name or a token in it is left out. */
export function parseRemote(address: string): (RepositoryName & { isSsh: boolean }) | undefined {
  // Git reads `host:path` as ssh, unless there is a slash before the colon. A single letter is a Windows drive.
  const [, shortHost, shortPath] = /^(?:[^@/]+@)?([\w.-]{2,}):(?!\/\/)(.+)$/.exec(address) ?? []
  const url = URL.parse(shortHost ? `ssh://${shortHost}/${shortPath}` : address)
  if (!url || !/^(https?|ssh|git|git\+ssh):$/.test(url.protocol) || !/^\w[\w.-]*$/.test(url.hostname)) return undefined
  const path = url.pathname.replace(/^\/+|(\.git)?\/*$/g, '')
  if (!path.includes('/')) return undefined
  const isWeb = url.protocol.startsWith('http')
  return { host: (isWeb ? url.host : url.hostname).toLowerCase(), path, isSsh: url.protocol.includes('ssh') }
}

/** The page on which a forge makes a new request, as it printed after a push, or else as its name suggests. */
export function newRequestPage(
  repository: RepositoryName,
  branch: string,
  base: string,
  printed: string,
): string | undefined {
  const addresses = [...printed.matchAll(/^remote:\s+(https?:\/\/\S+)\s*$/gm)].map(([, address = '']) => address)
  // A hook on the server can print anything, so only the forge's own pages count.
  const own = addresses.find((address) => URL.parse(address)?.hostname === repository.host.replace(/:\d+$/, ''))
  if (own) return own
  const top = `https://${nameOf(repository)}`
  const [from, to] = [branch, base].map(encodeURIComponent)
  if (repository.host.includes('gitlab')) return `${top}/-/merge_requests/new?merge_request%5Bsource_branch%5D=${from}`
  if (repository.host.includes('bitbucket')) return `${top}/pull-requests/new?source=${from}`
  return /github|gitea|forgejo|codeberg/.test(repository.host) ? `${top}/compare/${to}...${from}` : undefined
}
