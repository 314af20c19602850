import type { BrowserWindow } from 'electron'
import type { InputOf } from '#core/contract/contract.ts'
import { fail, ok } from '#core/result.ts'
import { type Connect, moveTask, planMove } from '../client/move-task.ts'
import type { HostLink } from './host-link.ts'
import { sendTo } from './windows.ts'

interface Caller {
  window: BrowserWindow
  link: HostLink
}

function connectThrough(link: HostLink): Connect {
  return async (host) => {
    if (host === undefined) return link.connect()
    return link.others.fleet()?.get(host)?.connect() ?? fail(`There is no host ${host}.`, 'not-found')
  }
}

/** Moves tasks between hosts for the windows. A move outlasts the page that asked for it. */
export function moveHandlers() {
  const underWay = new Map<string, AbortController>()

  return {
    planMove: (request: InputOf<'planMove'>, { link }: Caller) => planMove(connectThrough(link), request),
    cancelMove: async ({ session }: InputOf<'cancelMove'>) => ok(underWay.get(session)?.abort()),

    async moveTask(request: InputOf<'moveTask'>, { window, link }: Caller) {
      if (underWay.has(request.session)) return fail('This task is being moved already.')
      const cancel = new AbortController()
      underWay.set(request.session, cancel)
      return moveTask(connectThrough(link), request, {
        signal: cancel.signal,
        onProgress: (progress) => sendTo(window, 'moveProgress', progress),
      }).finally(() => underWay.delete(request.session))
    },
  }
}
