import { app, type Session } from 'electron'
import { fail } from '#core/result.ts'
import { type PreviewProxy, startPreviewProxy } from '../client/remote/preview-proxy.ts'
import type { Fleet } from '../client/routing/fleet.ts'

const proxies = new Map<string, Promise<PreviewProxy>>()

async function startFor(host: string, fleet: () => Fleet | undefined): Promise<PreviewProxy> {
  const proxy = await startPreviewProxy(
    async (authority) => fleet()?.get(host)?.dial(authority) ?? fail(`There is no host ${host}.`, 'not-found'),
  )
  app.on('login', (event, _page, _request, { isProxy, host: address, port }, answer) => {
    if (!isProxy || address !== '127.0.0.1' || port !== proxy.port) return
    event.preventDefault()
    answer(proxy.user, proxy.password)
  })
  return proxy
}

/** Puts a preview on another machine's network: its `localhost` is that machine, and nothing of this one is in reach. */
export async function sendThroughHost(preview: Session, host: string, fleet: () => Fleet | undefined): Promise<void> {
  const starting = proxies.get(host) ?? startFor(host, fleet)
  proxies.set(host, starting)
  const { port } = await starting
  await preview.setProxy({ proxyRules: `http://127.0.0.1:${port}`, proxyBypassRules: '<-loopback>' })
}
