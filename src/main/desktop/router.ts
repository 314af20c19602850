import type { BrowserWindow } from 'electron'
import { toReply, validateCall } from '#core/contract/calls.ts'
import { type Boot, type PageOperation, pageOperations } from '#core/contract/contract.ts'
import { fail, messageOf, type Result } from '#core/result.ts'
import { appLog } from '../system/diagnostics/app-log.ts'
import type { Router } from './bridge.ts'
import type { DesktopHandlers } from './handlers.ts'
import type { HostLink } from './host-link.ts'
import type { Pages } from './pages.ts'

interface Destinations {
  boot(window: BrowserWindow): Promise<Result<Boot>>
  link(): HostLink | undefined
  handlers: DesktopHandlers
  pages: Pages
  /** The user has dealt with a session's failure without opening it. */
  onDismiss(session: string): void
}

/** Any call may name a host, which is no part of its operation's input. */
function takeHost(sent: unknown): { host?: string; input: unknown } {
  if (typeof sent !== 'object' || sent === null || !('host' in sent)) return { input: sent }
  const { host, ...input } = sent
  return host === undefined || typeof host === 'string' ? { host, input } : { input: sent }
}

/** Validates each call of a page, and passes it to the desktop's own handler or to the page's connection. */
export function createRouter({ boot, link: currentLink, handlers, pages, onDismiss }: Destinations): Router {
  const isForDesktop = (name: PageOperation): name is keyof DesktopHandlers => Object.hasOwn(handlers, name)

  /** Notifications go by what the user has seen. */
  function noteWhatIsSeen(window: BrowserWindow, name: PageOperation, input: unknown): void {
    if (name === 'watch') pages.setSession(window, pageOperations.watch.input.parse(input).sessions[0] ?? null)
    if (name === 'dismissFailure') onDismiss(pageOperations.dismissFailure.input.parse(input).session)
  }

  async function route(
    window: BrowserWindow,
    name: PageOperation,
    input: unknown,
    host?: string,
  ): Promise<Result<unknown>> {
    if (name === 'boot') return boot(window)
    const link = currentLink()
    if (!link) return fail('Signalbox has not finished starting. Try again in a moment.', 'disconnected')
    if (isForDesktop(name)) return Reflect.apply(handlers[name], undefined, [input, { window, link }])
    noteWhatIsSeen(window, name, input)
    const connection = await pages.connectionOf(window, link)
    if (!connection.ok) return connection
    const fleet = link.others.fleet()
    if (fleet) return pages.routesOf(window, connection.value, fleet).forward(name, input, host)
    return host === undefined ? connection.value.forward(name, input) : fail(`There is no host ${host}.`, 'not-found')
  }

  return async (window, name, sent) => {
    const { host, input } = takeHost(sent)
    const call = validateCall(pageOperations, name, input)
    if (!call.ok) return call
    try {
      return toReply(await route(window, call.value.name, call.value.input, host))
    } catch (error) {
      appLog.error(`${call.value.name} threw`, error)
      return fail(`That did not work: ${messageOf(error)}`, 'internal')
    }
  }
}
