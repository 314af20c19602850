import { randomUUID } from 'node:crypto'
import { fail, ok, type Result } from '#core/result.ts'
import type { Accounts } from '../agents/accounts/accounts.ts'
import type { RestartableTerminal } from './terminals/restartable-terminal.ts'
import type { Terminals } from './terminals/terminals.ts'

/** Terminals in which an agent's own command signs in to an account. Nothing that they show is stored. */
export interface SignIns {
  /** Gives the id of the terminal. */
  start(account: string): Promise<Result<string>>
  end(terminal: string): Promise<void>
  close(): Promise<void>
}

export function createSignIns(accounts: Accounts, terminals: Terminals, home: string): SignIns {
  const open = new Map<string, RestartableTerminal>()

  async function end(id: string): Promise<void> {
    const terminal = open.get(id)
    if (!terminal) return
    open.delete(id)
    await terminal.stop()
    terminals.forgetCommand(id)
  }

  return {
    end,

    async start(name) {
      const account = accounts.find(name)
      if (!account.ok) return account
      const located = await accounts.locateAlone(account.value)
      if (!located.ok) return fail(located.error.message)
      const { adapter, executable, args, environment } = located.value
      const launch = adapter.ownTerminal?.signIn
      if (!launch) return fail(`${adapter.name} has no sign-in.`)
      const program = {
        executable: { file: executable.file, args: [...executable.args, ...args, ...launch.args] },
        env: environment(launch.env),
      }
      const id = `sign-in-${randomUUID()}`
      const terminal = terminals.addCommand(id, home, async () => ok(program))
      terminal.start()
      open.set(id, terminal)
      void terminal.ended().then(() => (open.has(id) ? accounts.check() : undefined))
      return ok(id)
    },

    async close() {
      await Promise.all([...open.keys()].map(end))
    },
  }
}
