import type { Launch } from '#adapters/definition.ts'
import { fail, ok, type Result } from '#core/result.ts'
import type { Purpose } from '#core/session/handoff.ts'
import type { SessionRecord } from '#core/session/session.ts'
import type { Paths } from '../../../system/paths.ts'
import type { Accounts } from '../../agents/accounts/accounts.ts'
import { AGENT_SESSION_VARIABLE } from '../../processes/process-list.ts'
import type { Bookmark } from '../../store/bookmark-table.ts'
import type { Forks } from '../forks.ts'
import type { Program } from '../terminals/restartable-terminal.ts'
import { markHistory } from './history-file.ts'

export interface ProgramNeeds {
  accounts: Accounts
  paths: Paths
  forks: Forks
}

interface Prepared {
  program: Program
  /** Only a conversation has a history to come back with. */
  bookmark?: Bookmark
}

/** Works out what a session's terminal is to run. The agent's process must be gone, or its history could still grow. */
export async function prepareProgram(
  { accounts, paths, forks }: ProgramNeeds,
  { id, agent, account, folder, nativeId, mode, model }: SessionRecord,
  purpose: Purpose,
): Promise<Result<Prepared>> {
  const located = await accounts.locate({ agent, account }, folder)
  if (!located.ok) return fail(located.error.message)
  const { adapter, executable, args, environment, usesSignIn } = located.value
  const { ownTerminal } = adapter
  if (!ownTerminal)
    return fail(`Signalbox cannot open ${adapter.name} in a terminal. Open a terminal, and run it there.`)
  const programOf = (launch: Launch): Program => ({
    executable: { file: executable.file, args: [...executable.args, ...args, ...launch.args] },
    env: environment({ ...launch.env, [AGENT_SESSION_VARIABLE]: id }),
  })
  if (purpose === 'sign-in') return ok({ program: programOf(ownTerminal.signIn) })

  if (nativeId === null) return fail('There is no conversation to hand over yet. Send a message first.')
  if ((await forks.toResume({ id, nativeId })).at !== undefined)
    return fail('The rewound conversation begins with your next message. Send it first, or undo the rewind.')
  const env = environment()
  const marked = await markHistory(ownTerminal.history, nativeId, { env, folder, home: paths.home })
  if (!marked.ok) return marked
  await forks.reach(id, nativeId, undefined)
  return ok({
    program: programOf(
      ownTerminal.resume({ resume: nativeId, mode, model: model || undefined, env, args, usesSignIn }),
    ),
    bookmark: marked.value,
  })
}
