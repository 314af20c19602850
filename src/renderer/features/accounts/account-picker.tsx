import { UserRound } from 'lucide-react'
import { DEFAULT_ACCOUNT } from '#core/accounts/account.ts'
import { useHostState } from '../../state/hosts.ts'
import { Picker } from '../../ui/picker.tsx'

interface Props {
  agent: string
  /** By agent. */
  chosen?: Record<string, string>
  onChange(chosen: Record<string, string>): void
}

/** The account that a new session starts under. It is shown only for an agent that has more than one. */
export function AccountPicker({ agent, chosen = {}, onChange }: Props) {
  const { [agent]: own = DEFAULT_ACCOUNT, ...ofOthers } = chosen
  const named = useHostState().accounts.filter((account) => account.agent === agent)
  if (named.length === 0 && own === DEFAULT_ACCOUNT) return null
  return (
    <Picker
      label="Account"
      icon={<UserRound />}
      value={own}
      choices={[{ id: DEFAULT_ACCOUNT, name: 'Default account' }, ...named.map(({ name }) => ({ id: name, name }))]}
      onChange={(name) => onChange(name === DEFAULT_ACCOUNT ? ofOthers : { ...ofOthers, [agent]: name })}
    />
  )
}
