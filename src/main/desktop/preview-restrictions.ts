import { type Event, type Session, session, type WebContents, type WebPreferences } from 'electron'
import { hostOf } from '#core/hosts.ts'
import { isPreviewable, isPreviewPartition, workspaceOfPartition } from '#core/session/preview.ts'
import type { Fleet } from '../client/routing/fleet.ts'
import { PAGE_URL } from './app-protocol.ts'

/** All the options that a preview has, whatever its element asks for. With no preload it has no bridge. */
const PREFERENCES: WebPreferences & { disablePopups: boolean } = {
  sandbox: true,
  contextIsolation: true,
  nodeIntegration: false,
  nodeIntegrationInSubFrames: false,
  webSecurity: true,
  webviewTag: false,
  disableDialogs: true,
  disablePopups: true,
  disableHtmlFullscreenWindowResize: true,
  spellcheck: false,
  // What a browser gives a page that sets no colours, whatever the app's theme.
  transparent: false,
}

const POLICY_HEADER = 'content-security-policy'
const WEB_SCHEME = /^(https?|wss?|data|blob):/

/** No dialog, printing, download, pointer lock or new window. The page keeps its own origin, which is never the app's. */
const SANDBOX = 'sandbox allow-scripts allow-forms allow-same-origin'

const restricted = new WeakSet<Session>()
const ofOtherHosts = new WeakSet<Session>()
let fleet: Fleet | undefined

export function routePreviewsThrough(hosts: Fleet): void {
  fleet = hosts
}

/** Resolves to whether requests may go out. Those of another host's workspace go only through that host. */
async function route(own: Session, partition: string): Promise<boolean> {
  const host = hostOf(workspaceOfPartition(partition))
  if (host === undefined) return true
  ofOtherHosts.add(own)
  const { sendThroughHost } = await import('./remote-previews.ts')
  await sendThroughHost(own, host, () => fleet)
  return true
}

/** Under `npm run dev` the app itself is on a loopback address. */
const isApp = (url: string) => URL.parse(url)?.port === new URL(PAGE_URL).port && PAGE_URL.startsWith('http')

const mayShow = (url: string) => isPreviewable(url) && !isApp(url)

/** The app's own schemes are not served in a preview's session, and its permissions are refused as in every session. */
function restrictSession(partition: string): void {
  const own = session.fromPartition(partition)
  if (restricted.has(own)) return
  restricted.add(own)
  const routed = route(own, partition).catch(() => false)
  own.on('will-download', (event) => event.preventDefault())
  own.webRequest.onBeforeRequest(async ({ url, resourceType }, answer) => {
    const isAllowed = resourceType === 'mainFrame' ? mayShow(url) : WEB_SCHEME.test(url) && !isApp(url)
    answer({ cancel: !isAllowed || !(await routed) })
  })
  own.webRequest.onHeadersReceived(
    { urls: ['<all_urls>'], types: ['mainFrame'] },
    ({ responseHeaders = {} }, answer) => {
      const name = Object.keys(responseHeaders).find((each) => each.toLowerCase() === POLICY_HEADER) ?? POLICY_HEADER
      answer({ responseHeaders: { ...responseHeaders, [name]: [...(responseHeaders[name] ?? []), SANDBOX] } })
    },
  )
}

/** Lets only the app's page attach a `<webview>`, only of this machine, and only in a session that is never saved. */
export function checkAttachment(embedder: WebContents, event: Event, preferences: WebPreferences, src = ''): void {
  const { partition = '' } = preferences
  if (embedder.getURL() !== PAGE_URL || !mayShow(src) || !isPreviewPartition(partition)) {
    event.preventDefault()
    return
  }
  for (const name of Object.keys(preferences)) Reflect.deleteProperty(preferences, name)
  Object.assign(preferences, PREFERENCES, { partition })
  restrictSession(partition)
}

export function restrictPreview(preview: WebContents): void {
  // WebRTC would go around the proxy.
  if (ofOtherHosts.has(preview.session)) preview.setWebRTCIPHandlingPolicy('disable_non_proxied_udp')
  // Stopped this early, a link leaves the page as it is, with no error in its place.
  preview.on('will-navigate', (event) => mayShow(event.url) || event.preventDefault())
  preview.on('will-redirect', (event) => !event.isMainFrame || mayShow(event.url) || event.preventDefault())
  // With no dialog to ask in, the page could otherwise refuse every reload.
  preview.on('will-prevent-unload', (event) => event.preventDefault())
  // Electron would otherwise give the page the user's first certificate, or the first device.
  preview.on('select-client-certificate', (event) => event.preventDefault())
  preview.on('select-bluetooth-device', (event, _devices, choose) => {
    event.preventDefault()
    choose('')
  })
}
