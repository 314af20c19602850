import { z } from 'zod'
import { BoundedMap } from '#core/bounded-map.ts'
import { parseJson } from '#core/json.ts'
import type { Failure } from '#core/session/failure.ts'
import type { Finding, Protections } from '../acp/protections.ts'
import { SPENT } from '../acp/turns.ts'
import type { DriverContext } from '../definition.ts'
import { anything, maybeText } from '../lenient.ts'
import { OPEN_REQUESTS } from '../requests.ts'

/** The plugin reports a question as opencode raises it. If it has not by now, a person decides. */
const REPORT_DEADLINE_MS = 30_000

const noPlugin = (name: string): Failure => ({
  kind: 'other',
  message: `${name} did not load the plugin through which Signalbox checks its steps, so your message was not sent. Remove “--pure” from its arguments, or update it.`,
})

/** What `resources/agents/opencode-plugin.mjs` sends. */
const pluginLine = z.discriminatedUnion('method', [
  z.object({ method: z.literal('_signalbox/ready') }),
  /** The driver has counted it already. */
  z.object({ method: z.literal(SPENT) }),
  /** `concern` is set if opencode would have asked in its own terminal too. */
  z.object({ method: z.literal('_signalbox/asked'), params: z.object({ callId: z.string(), concern: maybeText }) }),
  /** A tool of the user's own, about which opencode never asks. */
  z.object({
    method: z.literal('_signalbox/check'),
    params: z.object({ callId: z.string(), tool: z.string(), input: anything }),
  }),
])

export function createProtections(name: string, context: DriverContext): Protections {
  /** By call. opencode may ask about one call several times, and does so in order. */
  const findings = new BoundedMap<string, Finding[]>(OPEN_REQUESTS)
  const waiting = new Map<string, (finding: Finding) => void>()
  let isPluginLoaded = false

  function report(callId: string, finding: Finding): void {
    const deliver = waiting.get(callId)
    if (deliver) deliver(finding)
    else findings.set(callId, [...(findings.get(callId) ?? []), finding])
  }

  async function answer(line: string, withdrawn: AbortSignal): Promise<object> {
    const message = pluginLine.parse(parseJson(line))
    switch (message.method) {
      case '_signalbox/ready':
        isPluginLoaded = true
        return {}
      case SPENT:
        return {}
      case '_signalbox/asked': {
        const { callId, concern } = message.params
        report(callId, concern === undefined ? {} : { insisted: true, concern })
        return {}
      }
      case '_signalbox/check': {
        const { callId, tool, input } = message.params
        return context.ask({ tool, toolCallId: callId, subject: { kind: 'tool', input } }, withdrawn)
      }
    }
  }

  return {
    refusal: () => (isPluginLoaded ? undefined : noPlugin(name)),

    answerHook: async (line, withdrawn) => JSON.stringify({ jsonrpc: '2.0', result: await answer(line, withdrawn) }),

    async review({ id }) {
      const reported = findings.get(id)?.shift()
      if (reported) return reported
      const { promise, resolve } = Promise.withResolvers<Finding>()
      const deadline = setTimeout(resolve, REPORT_DEADLINE_MS, { insisted: true })
      waiting.set(id, (finding) => {
        waiting.delete(id)
        resolve(finding)
      })
      const finding = await promise
      clearTimeout(deadline)
      waiting.delete(id)
      return finding
    },
  }
}
