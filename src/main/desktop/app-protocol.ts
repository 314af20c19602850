import { readFile } from 'node:fs/promises'
import { extname, join } from 'node:path'
import { app, protocol, session } from 'electron'
import { APP_ORIGIN } from '#core/contract/addresses.ts'

const SCHEME = 'signalbox'

/** Styles may be inline because the highlighter and the terminal colour their text that way. Scripts may not. */
const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data:",
  "font-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ')

const CONTENT_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.woff2': 'font/woff2',
}

/** Under `npm run dev` the page comes from the hot-reload server. */
export const PAGE_URL = new URL((!app.isPackaged && process.env.ELECTRON_RENDERER_URL) || `${APP_ORIGIN}/index.html`)
  .href

/** Must be called before the app is ready. */
export function registerSchemes(): void {
  protocol.registerSchemesAsPrivileged([
    {
      scheme: SCHEME,
      privileges: { standard: true, secure: true, codeCache: true, supportFetchAPI: true, corsEnabled: true },
    },
  ])
}

const HEADERS = {
  'Content-Security-Policy': CONTENT_SECURITY_POLICY,
  // Lets main ask a page that hangs where it is, to name the addon.
  'Document-Policy': 'include-js-call-stacks-in-crash-reports',
  'X-Content-Type-Options': 'nosniff',
  // The hot-reload server is another origin.
  ...(PAGE_URL.startsWith('http') && { 'Access-Control-Allow-Origin': new URL(PAGE_URL).origin }),
}

/**
 * Electron applies no CORS to a handled scheme, and 41 does not tell the handler who asks, so any frame in the window could
 * read the user's addons. Requests from frames pass by here first, and those from workers do not.
 */
function watchPageRequests(): (url: string) => boolean {
  const fromPage: string[] = []
  session.defaultSession.webRequest.onBeforeRequest({ urls: [`${SCHEME}://*/*`] }, ({ url, frame }, answer) => {
    if (frame?.parent === null) fromPage.push(url)
    answer({})
  })
  return (url) => fromPage.includes(url) && fromPage.splice(fromPage.indexOf(url), 1).length > 0
}

export interface ServedFile {
  body: string | Uint8Array
  type: string
}

export function serveApp(root: string, addonFile: (url: URL) => Promise<ServedFile | undefined>): void {
  /** URL parsing has already removed dot segments, and the name is never percent-decoded. */
  async function builtFile({ pathname }: URL): Promise<ServedFile | undefined> {
    const type = CONTENT_TYPES[extname(pathname)]
    const body = type && (await readFile(join(root, pathname)).catch(() => undefined))
    return body ? { body, type } : undefined
  }

  const isFromPage = watchPageRequests()

  async function fileAt(address: string): Promise<ServedFile | undefined> {
    const url = new URL(address)
    if (url.host !== 'app') return undefined
    const mayReadAddons = isFromPage(address)
    return (await builtFile(url)) ?? (mayReadAddons ? addonFile(url) : undefined)
  }

  // Its successor, `protocol.handle`, loads all of Node's `fetch` before the first answer: a tenth of the launch.
  protocol.registerBufferProtocol(SCHEME, async (request, respond) => {
    const file = await fileAt(request.url)
    if (file) respond({ data: Buffer.from(file.body), headers: { ...HEADERS, 'Content-Type': file.type } })
    else respond({ data: Buffer.alloc(0), statusCode: 404 })
  })
}
