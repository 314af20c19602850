// An extension that pi loads. Pi asks about nothing by itself, so this holds each tool until the adapter has answered.

/** The title of the dialog that carries a request, and the name of a command that shows that the gate is loaded. */
export const GATE = 'signalbox-gate'
export const ALLOW = 'allow'

/**
 * @typedef {{ toolCallId: string, toolName: string, input: unknown }} Call
 * @typedef {{ ui: { input(title: string, placeholder: string): Promise<string | undefined> } }} Context
 * @param {{ on(event: string, handler: (call: Call, context: Context) => unknown): void,
 *   registerCommand(name: string, command: object): void }} pi
 */
export default function gate(pi) {
  pi.registerCommand(GATE, { handler() {} })
  pi.on('tool_call', async ({ toolCallId, toolName, input }, { ui }) => {
    const answer = await ui.input(GATE, JSON.stringify({ toolCallId, toolName, input }))
    return answer === ALLOW ? undefined : { block: true, reason: answer ?? 'Nobody allowed this.' }
  })
}
