import { withAccount } from '#core/accounts/account.ts'
import { hostOf } from '#core/hosts.ts'
import type { SessionView } from '#core/session/session.ts'
import { bridge } from '../../state/bridge.ts'
import { useAgent } from '../../state/sessions.ts'
import { Picker } from '../../ui/picker.tsx'
import { offerToContinue } from './continue-dialog.tsx'
import { useWorkers, workerId } from './workers.ts'

/** Shows a session's agent and account, and leads to going on with another. */
export function WorkerPicker({ session }: { session: SessionView }) {
  const { name, conversational, demo } = useAgent(session.agent, session.id)
  const workers = useWorkers(session)
  if (!conversational || demo) return null
  const own = workerId(session)
  // Its account may have been taken out of the settings.
  const unlisted = workers.some(({ id }) => id === own) ? [] : [{ id: own, name: withAccount(name, session.account) }]
  const findInstalled = () => void bridge.checkAgents({ again: false, host: hostOf(session.id) })
  return (
    <Picker
      label="Agent and account"
      value={own}
      choices={[...unlisted, ...workers]}
      menu={{ onOpenChange: findInstalled }}
      onChange={(chosen) => chosen === own || offerToContinue(session, ({ id }) => id === chosen)}
    />
  )
}
