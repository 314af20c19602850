import { fail, ok } from '#core/result.ts'
import type { SessionRecord, SessionView } from '#core/session/session.ts'
import type { Catalog } from '../agents/catalog.ts'
import { AGENT_SESSION_VARIABLE } from '../processes/process-list.ts'
import type { TerminalSession } from './session.ts'
import type { SessionData } from './session-data.ts'
import type { FindProgram, Shell } from './terminals/shell.ts'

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

function liveFields(shell: Shell): Pick<SessionView, 'status' | 'failure' | 'activity'> {
  const state = shell.state()
  switch (state.type) {
    case 'starting':
    case 'stopped':
      return { status: 'idle', failure: null }
    case 'running':
      return { status: shell.activity().busy ? 'background' : 'idle', failure: null }
    case 'exited':
      return { status: 'idle', failure: null, activity: state.code === 0 ? 'exited' : `exited with code ${state.code}` }
    case 'failed':
      return { status: 'failed', failure: { kind: 'no-start', message: state.message } }
  }
}

export function createTerminalSession(data: SessionData, shell: Shell): TerminalSession {
  let lastStatus = liveFields(shell).status
  shell.onChange(() => {
    const { status } = liveFields(shell)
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
    submit: shell.enter,
    wake: shell.start,
    retry: async () => shell.start(),
    close: shell.stop,

    view() {
      const stored = data.view()
      return { ...stored, ...liveFields(shell), title: stored.title || shell.activity().name }
    },
  }
}
