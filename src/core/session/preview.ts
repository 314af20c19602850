/** A partition without `persist:` is never written to the disk. */
const PARTITION_PREFIX = 'preview:'

const HOST = String.raw`localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\]`
const TYPED = new RegExp(String.raw`^(?:http://)?(?:(${HOST}):|:)?(\d{1,5})([/?#]\S*)?$`, 'i')
const PRINTED = new RegExp(
  String.raw`(?<![\w./@:-])(?:http://)?(?:${HOST}):\d{2,5}(?![\w@]|\.\w)(?:/[^\s"'<>()]*)?|(?<=\bport:? )\d{2,5}\b`,
  'gi',
)
const HIGHEST_PORT = 65_535

/** Whether a preview may show this address. */
export function isPreviewable(url: string): boolean {
  return /^http:\/\/(localhost|127\.0\.0\.1)(:\d+)?([/?#]|$)/.test(url)
}

/** Names the cookies and storage of a workspace's preview. Cookies know no ports, so two worktrees would share them. */
export const previewPartitionOf = (workspace: string): string => PARTITION_PREFIX + encodeURIComponent(workspace)

export const isPreviewPartition = (partition: string): boolean => partition.startsWith(PARTITION_PREFIX)

export const workspaceOfPartition = (partition: string): string =>
  decodeURIComponent(partition.slice(PARTITION_PREFIX.length))

export const urlOfPort = (port: number): string => `http://localhost:${port}/`

/** The address to preview, if the text is a loopback address with a port, or only a port. */
export function loopbackUrl(text: string): string | undefined {
  const [, host, port, rest = '/'] = TYPED.exec(text.trim()) ?? []
  if (!(Number(port) > 0 && Number(port) <= HIGHEST_PORT)) return undefined
  return `http://${host === '127.0.0.1' ? host : 'localhost'}:${Number(port)}${rest}`
}

/** The loopback addresses that a server's output names: whole ones first, then bare ports. */
export function addressesIn(output: string): string[] {
  const printed = [...output.matchAll(PRINTED)].map(([text]) => text.replace(/[.,;!]+$/, ''))
  const { whole = [], ports = [] } = Object.groupBy(printed, (text) => (text.includes(':') ? 'whole' : 'ports'))
  return [...new Set([...whole, ...ports].flatMap((text) => loopbackUrl(text) ?? []))]
}
