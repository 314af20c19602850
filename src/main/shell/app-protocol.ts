import { readFile } from 'node:fs/promises'
import { extname, join } from 'node:path'
import { app, protocol } from 'electron'

const SCHEME = 'signalbox'
const ORIGIN = `${SCHEME}://app`

/** Styles may be inline because the highlighter and the terminal colour their text that way. Scripts may not. */
const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data:",
  "font-src 'self'",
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
export const PAGE_URL = new URL((!app.isPackaged && process.env.ELECTRON_RENDERER_URL) || `${ORIGIN}/index.html`).href

/** Must be called before the app is ready. */
export function registerAppScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ])
}

export function serveApp(root: string): void {
  protocol.handle(SCHEME, async ({ url }) => {
    // URL parsing has already removed dot segments, and the name is never percent-decoded.
    const { host, pathname } = new URL(url)
    const type = CONTENT_TYPES[extname(pathname)]
    const body = host === 'app' && type ? await readFile(join(root, pathname)).catch(() => undefined) : undefined
    if (!body || !type) return new Response(null, { status: 404 })
    const headers = {
      'Content-Type': type,
      'Content-Security-Policy': CONTENT_SECURITY_POLICY,
      'X-Content-Type-Options': 'nosniff',
    }
    return new Response(body, { headers })
  })
}
