import { fail, ok } from '#core/result.ts'
import type { SessionRecord, SessionView } from '#core/session/session.ts'
import type { Catalog } from '../agents/catalog.ts'
import { AGENT_SESSION_VARIABLE } from '../processes/process-list.ts'
import type { TerminalSession } from './session.ts'
import type { SessionData } from './session-data.ts'
import type { FindProgram, RestartableTerminal } from './terminals/restartable-terminal.ts'

/** A `terminal` agent's command, as it is at each start. */
export function agentProgram(catalog: Catalog, { id, agent, folder }: SessionRecord): FindProgram {
  return async () => {
    const located = await catalog.locate(agent, folder)
    if (!located.ok) return fail(located.error.message)
    const { executable, environment } = located.value
    const [, ...args] = catalog.definitions()[agent]?.command ?? []
    const env = environment({ [AGENT_SESSION_VARIABLE]: id })
    return ok({ executable: { file: executable.file, args: [...executable.args, ...args] }, env })
  }
}

function liveFields(terminal: RestartableTerminal): Pick<SessionView, 'status' | 'failure' | 'activity'> {
  const state = terminal.state()
  switch (state.type) {
    case 'starting':
    case 'stopped':
      return { status: 'idle', failure: null }
    case 'running':
      return { status: terminal.activity().busy ? 'background' : 'idle', failure: null }
    case 'exited':
      return { status: 'idle', failure: null, activity: state.code === 0 ? 'exited' : `exited with code ${state.code}` }
    case 'failed':
      return { status: 'failed', failure: { kind: 'no-start', message: state.message } }
  }
}

export function createTerminalSession(data: SessionData, terminal: RestartableTerminal): TerminalSession {
  let lastStatus = liveFields(terminal).status
  terminal.onChange(() => {
    const { status } = liveFields(terminal)
    // The session's age is that of its last command.
    if (status === lastStatus) data.publish()
    else data.update({ updatedAt: Date.now() })
    lastStatus = status
  })

  return {
    kind: 'terminal',
    record: data.recordWithQueue,
    update: data.update,
    publish: data.publish,
    discard: data.discard,
    note: async (record) => data.logAlone(record),
    setMode: (mode) => data.update({ mode }),
    submit: terminal.enter,
    wake: terminal.start,
    retry: async () => terminal.start(),
    close: terminal.stop,

    view() {
      const stored = data.view()
      return { ...stored, ...liveFields(terminal), title: stored.title || terminal.activity().name }
    },
  }
}
