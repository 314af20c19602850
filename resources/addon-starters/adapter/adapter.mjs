// Translates between Signalbox and agent.mjs. It runs in a process of its own, one for each run of a session.
/** @import { StartAdapter } from 'signalbox/addon' */

/** @type {StartAdapter} */
export default function start(session) {
  const agent = session.spawn({ args: session.resume ? [session.resume] : [], onLine })

  /** @param {object} message */
  const send = (message) => agent.write(JSON.stringify(message))

  /** @param {string} line */
  async function onLine(line) {
    const { event, conversation, id, command, output, failed, text, stopped, tokens } = JSON.parse(line)
    switch (event) {
      case 'ready':
        return session.report({ type: 'identified', nativeId: conversation })
      case 'said':
        return session.show({ kind: 'assistant', text })
      case 'may-run': {
        session.show({ kind: 'tool_call', toolUseId: id, name: 'shell', input: { command } })
        // The guard, the mode, the rules and the user all answer through this one call.
        const { verdict } = await session.ask({ tool: 'shell', toolCallId: id, subject: { kind: 'command', command } })
        return send({ op: 'answer', isAllowed: verdict === 'allow' })
      }
      case 'ran':
        return session.show({ kind: 'tool_result', toolUseId: id, content: output, isError: failed })
      case 'done':
        // This ends the turn, and counts its usage.
        return session.show({ kind: 'result', interrupted: stopped, inputTokens: tokens })
    }
  }

  return {
    prompt: (text) => send({ op: 'say', text }),
    interrupt: () => send({ op: 'stop' }),
  }
}
