import { APP_ORIGIN, parserPath } from '#core/contract/addresses.ts'
import type { LineBatch } from '#core/contract/parsers.ts'
import { fail, ok, type Result } from '#core/result.ts'
import { bridge } from '../state/bridge.ts'
import type { ParserChoice } from './failures.ts'
import { openSandbox, type Sandbox } from './sandbox.ts'

/** A sandbox is a process of about 36 MB. The price of releasing it is to read an open run again. */
const IDLE_MS = 120_000

interface Listener {
  /** The parser has ended, and cannot be used again. */
  onFailure(reason: string): void
  /** The parser threw on one line, and goes on. */
  onMistake(mistake: string): void
}

export interface ParserRunner {
  /** Brings a session's layer up to the end of its log. */
  update(session: string): void
  close(): void
}

/** One version of one addon's parser, for every session of its agent type. Its sandbox opens on first need. */
export function createParserRunner({ agent, version }: ParserChoice, { onFailure, onMistake }: Listener): ParserRunner {
  /** The sessions whose open run the sandbox has seen all of. */
  const followed = new Set<string>()
  const waiting = new Set<string>()
  let sandbox: Sandbox | undefined
  let idle: number | undefined
  let working = false
  /** Counts up when the sandbox goes, so that whatever was on its way from before is dropped. */
  let generation = 0
  let closed = false

  function release(): void {
    generation++
    sandbox?.close()
    sandbox = undefined
    followed.clear()
  }

  /** `undefined` if this runner was closed, or the source was edited, during the load. */
  async function parse(batch: LineBatch): Promise<Result<string> | undefined> {
    if (batch.lines.length === 0 && !sandbox) return ok('[]')
    const mine = generation
    if (!sandbox) {
      const response = await fetch(`${APP_ORIGIN}${parserPath(agent)}?version=${version}`).catch(() => undefined)
      const source = response?.ok ? await response.text() : undefined
      if (source === undefined || mine !== generation) return undefined
      sandbox = openSandbox(source, onMistake)
    }
    const { ready, parse } = sandbox
    const loaded = await ready
    const parsed = loaded.ok ? await parse(batch) : fail(`It could not be loaded: ${loaded.error}`)
    return mine === generation ? parsed : undefined
  }

  async function catchUp(session: string): Promise<void> {
    let restart = !followed.delete(session)
    let parsed: string | undefined
    while (!closed) {
      const batch = await bridge.advanceLayer({ session, version, restart, parsed })
      // The store's trouble is shown elsewhere. Meanwhile the built-in view is the one that keeps up.
      if (!batch.ok) {
        void bridge.hideLayer({ session })
        return
      }
      if (batch.value === null) {
        followed.add(session)
        return
      }
      const result = closed ? undefined : await parse(batch.value)
      if (!result) return
      if (!result.ok) return onFailure(result.error)
      parsed = result.value
      restart = false
    }
  }

  async function work(): Promise<void> {
    working = true
    clearTimeout(idle)
    // A session that is asked for again meanwhile joins the end of this same loop.
    for (const session of waiting) {
      waiting.delete(session)
      await catchUp(session)
    }
    working = false
    if (sandbox) idle = window.setTimeout(release, IDLE_MS)
  }

  return {
    update(session: string): void {
      waiting.add(session)
      if (!working) void work()
    },
    close(): void {
      closed = true
      clearTimeout(idle)
      release()
    },
  }
}
