/** All that the window may frame. A content security policy cannot name an IPv6 address, so `localhost` stands for it. */
export const PREVIEW_SOURCES = ['http://localhost:*', 'http://127.0.0.1:*']

const HOST = String.raw`localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\]`
const TYPED = new RegExp(String.raw`^(?:http://)?(?:(${HOST}):|:)?(\d{1,5})([/?#]\S*)?$`, 'i')
const PRINTED = new RegExp(
  String.raw`(?<![\w./@:-])(?:http://)?(?:${HOST}):\d{2,5}(?![\w@]|\.\w)(?:/[^\s"'<>()]*)?|(?<=\bport:? )\d{2,5}\b`,
  'gi',
)
const HIGHEST_PORT = 65_535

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
