const LOOPBACK = /^(?:127\.0\.0\.1|\[?::1\]?|0\.0\.0\.0)(?=$|:\d+$)/
const ADDRESS = /^https?:\/\/(?:[^/?#]*@)?([\w.-]+|\[[\da-f:]+\])(?::(\d+))?(?:[/?#]|$)/i
const WEB_PORTS = [80, 443]

/** This machine has several names, and a rule for one holds for all. */
export const canonicalSite = (site: string): string => site.replace(LOOPBACK, 'localhost')

/** A host and port as a rule names them: `example.com`, or `localhost:5432`. */
export function siteAt(host: string, port: number): string {
  const name = host.toLowerCase().replace(/\.$/, '')
  const bracketed = name.includes(':') && !name.startsWith('[') ? `[${name}]` : name
  return canonicalSite(WEB_PORTS.includes(port) ? bracketed : `${bracketed}:${port}`)
}

/** The site of an `http` or `https` address. */
export function siteOfAddress(address: string): string | undefined {
  const [, host, port = '443'] = ADDRESS.exec(address) ?? []
  return host === undefined ? undefined : siteAt(host, Number(port))
}

/** A pattern is a site, or a star with the end of one. */
export function matchesSite(pattern: string, site: string): boolean {
  return pattern.startsWith('*') ? site.endsWith(pattern.slice(1)) : canonicalSite(pattern) === site
}
