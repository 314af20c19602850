import { fail, ok } from '#core/result.ts'
import type { SessionRecord, SessionView } from '#core/session/session.ts'
import type { Catalog } from '../../agents/catalog.ts'
import { AGENT_SESSION_VARIABLE } from '../../processes/process-list.ts'
import type { Session } from '../session.ts'
import type { FindProgram, Shell } from './shell.ts'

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

/** Puts a shell in the place of a session's agent. Nothing that the shell prints is stored, not even its title. */
export function asTerminalSession(session: Session, shell: Shell, announce: () => void): Session {
  let was = liveFields(shell).status
  shell.onChange(() => {
    const { status } = liveFields(shell)
    // The session's age is that of its last command.
    if (status === was) announce()
    else session.update({ updatedAt: Date.now() })
    was = status
  })

  return {
    ...session,
    view() {
      const stored = session.view()
      return { ...stored, ...liveFields(shell), title: stored.title || shell.activity().name }
    },
    submit: shell.enter,
    wake: shell.start,
    retry: async () => shell.start(),
    close: shell.stop,
  }
}

/** Closing an agent's session ends the shell in its Terminal tab too, unless it is only that the agent is idle. */
export function withTerminalTab(session: Session, stopShell: () => Promise<void>): Session {
  return {
    ...session,
    async close(reason) {
      await Promise.all([session.close(reason), reason === 'idle' || stopShell()])
    },
  }
}
