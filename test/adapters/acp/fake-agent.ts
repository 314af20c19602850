import { startDriver } from './harness.ts'

export const OPTIONS = [
  { optionId: 'always', kind: 'allow_always', name: 'Always' },
  { optionId: 'yes', kind: 'allow_once', name: 'Yes' },
  { optionId: 'never', kind: 'reject_always', name: 'Never' },
  { optionId: 'no', kind: 'reject_once', name: 'No' },
]

export const text = (text) => ({ type: 'content', content: { type: 'text', text } })
export const command = (command, toolCallId = command) => ({ toolCallId, kind: 'execute', rawInput: { command } })

/** The driver, with the test in the agent's place. */
export function fakeAgent(options) {
  const run = startDriver(options)
  let requests = 0

  const update = (sessionUpdate, fields) =>
    run.print({ method: 'session/update', params: { sessionId: 's1', update: { sessionUpdate, ...fields } } })

  async function respond(method, reply) {
    const request = await run.next(method)
    run.print({ id: request.id, ...reply })
    return request.params
  }

  const reply = (method, result = {}) => respond(method, { result })
  const greet = (agentCapabilities = { loadSession: true }) =>
    reply('initialize', { protocolVersion: 1, agentCapabilities })

  return {
    ...run,
    update,
    reply,
    greet,
    refuse: (method, error) => respond(method, { error }),
    say: (text, more) => update('agent_message_chunk', { content: { type: 'text', text }, ...more }),
    methods: () => run.sent.flatMap(({ method }) => method ?? []),

    async open(session) {
      await greet()
      await reply('session/new', { sessionId: 's1', ...session })
    },

    /** Waits for the driver's prompt, and gives its text and the way to answer it. */
    async prompted() {
      const { id, params } = await run.next('session/prompt')
      const end = (stopReason = 'end_turn', usage) => run.print({ id, result: { stopReason, usage } })
      return { text: params.prompt[0].text, end, fail: (error) => run.print({ id, error }) }
    },

    /** Resolves with the option that was chosen, or `cancelled`. */
    async requestPermission(toolCall, options = OPTIONS) {
      const id = `ask-${requests++}`
      run.print({ id, method: 'session/request_permission', params: { sessionId: 's1', toolCall, options } })
      const { outcome } = (await run.replyTo(id)).result
      return outcome.optionId ?? outcome.outcome
    },
  }
}

/** An agent in the middle of a turn. */
export async function busyAgent(options, session) {
  const agent = fakeAgent(options)
  await agent.open(session)
  const ended = agent.prompt('Go')
  return { ...agent, ended, turn: await agent.prompted() }
}
