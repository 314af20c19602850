import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { expect, onTestFinished } from 'vitest'
import { startModelServer } from '../../support/model-server/index.ts'
import { startOwner, until } from '../../support/services.ts'

export const DONE = { text: 'Done.' }

/** A web server on loopback that answers everything alike, and notes what it was asked for, as a proxy too. */
export async function startSite(body = '') {
  const requests = []
  const server = createServer((request, response) => {
    requests.push(request.url)
    response.end(body)
  })
  server.on('connect', (request, socket) => {
    requests.push(request.url)
    socket.destroy()
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const stop = () => void server.close().closeAllConnections()
  onTestFinished(stop)
  return { url: `http://127.0.0.1:${server.address().port}`, requests, stop }
}

/** Signalbox with one real CLI and the scripted model. `configure(home, url)` gives the agent's settings. */
export async function startAgent(profile, configure = (home, url) => ({ env: profile.env(home, url) }), settings = {}) {
  const scripts = {}
  const model = await startModelServer(scripts)
  const outside = await startSite()
  const proxy = { HTTPS_PROXY: outside.url, NO_PROXY: '127.0.0.1,localhost' }
  onTestFinished(async () => {
    await model.close()
    expect(outside.requests, 'requests that would have left the machine').toEqual([])
  })
  const owner = await startOwner((home) => {
    const own = configure(home, model.url)
    return { ...settings, agents: { [profile.type]: { ...own, env: { ...own.env, ...proxy } } } }
  })

  /** A prompt that makes the model take these steps. */
  function prompt(...steps) {
    const name = `script-${Object.keys(scripts).length}`
    scripts[name] = steps
    return `Go on. [[${name}]]`
  }

  async function open(mode, more) {
    const session = await owner.start(profile.type, { mode, ...more })
    const itemsOf = (kind) => session.items().filter((item) => item.kind === kind)

    /** Sends a prompt. `ended` waits for its turn's end, and fails at once if the user is asked meanwhile. */
    function send(...steps) {
      const [itemsBefore, turnsBefore] = [session.items().length, itemsOf('turn').length]
      const text = prompt(...steps)
      session.submit(text)
      const isOver = () => ['idle', 'failed'].includes(session.status()) && itemsOf('turn').length > turnsBefore
      return {
        text,
        async asked() {
          await until(() => isOver() || session.status() === 'waiting').toBe(true)
          expect(session.view().approvals, JSON.stringify(session.items().slice(itemsBefore))).toHaveLength(1)
          return session.view().approvals[0]
        },
        async ended() {
          await until(() => isOver() || session.status() === 'waiting').toBe(true)
          expect(session.view().approvals).toEqual([])
          const items = session.items().slice(itemsBefore)
          return { ...items.findLast(({ kind }) => kind === 'turn'), step: items.find(({ kind }) => kind === 'step') }
        },
      }
    }

    return {
      ...session,
      send,
      itemsOf,
      texts: (kind) => itemsOf(kind).map(({ text }) => text),
      turn: (...steps) => send(...steps).ended(),
      /** A turn of one step, about which the user is asked. */
      async answered(step, reply) {
        const sent = send(step, DONE)
        const approval = await sent.asked()
        session.answer(approval.id, reply)
        return { ...(await sent.ended()), approval }
      },
    }
  }

  const path = (name) => join(owner.folder, name)
  return {
    owner,
    open,
    prompt,
    path,
    has: (name) => existsSync(path(name)),
    requests: model.requests,
    /** What the model was last sent. */
    heard: () => model.requests.at(-1),
  }
}
