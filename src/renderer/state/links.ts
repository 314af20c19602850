import { atom, getDefaultStore } from 'jotai'
import { hostOf } from '#core/hosts.ts'
import { fail, ok, type Result } from '#core/result.ts'
import { loopbackUrl } from '#core/session/preview.ts'
import { screenAtom } from './app.ts'
import { bridge } from './bridge.ts'
import { sessionsAtom } from './sessions.ts'
import { openSidePanel } from './side-panel.ts'

const LOOPBACK = /^(?:localhost|.*\.localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\])$/

/** Waits here until that workspace's preview is mounted and takes it. */
export const wantedPageAtom = atom<{ workspace: string; url: string } | undefined>(undefined)

/** `where` is the session or terminal that shows the address. Another host's `localhost` is not the browser's. */
export async function openAddress(url: string, where: string): Promise<Result<void>> {
  const host = hostOf(where)
  if (host === undefined || !LOOPBACK.test(URL.parse(url)?.hostname ?? '')) return bridge.openLink({ url })
  const store = getDefaultStore()
  const [screen, sessions] = [store.get(screenAtom), store.get(sessionsAtom)]
  const session = sessions.get(where) ?? (screen.name === 'session' ? sessions.get(screen.id) : undefined)
  const page = loopbackUrl(url)
  if (!page || !session || hostOf(session.id) !== host)
    return fail(`That address is on ${host}, out of your browser’s reach.`)
  store.set(wantedPageAtom, { workspace: session.workspace, url: page })
  openSidePanel({ session: session.id, tab: 'preview' })
  return ok()
}
