import { useAtomValue } from 'jotai'
import { Laptop, Server } from 'lucide-react'
import { LOCAL } from '#core/hosts.ts'
import { hostsAtom } from '../../state/hosts.ts'
import { Picker } from '../../ui/picker.tsx'
import { describeHost } from './status.tsx'

interface Props {
  /** Without one, this machine. */
  host: string | undefined
  /** The name of one that is no choice. */
  except?: string
  onChange(host: string | undefined): void
}

/** Nothing, while this machine is the only host. */
export function HostPicker({ host, except, onChange }: Props) {
  const hosts = useAtomValue(hostsAtom)
  if (hosts.length === 0) return null
  const others = hosts.map(({ name, status }) => ({ id: name, name, description: describeHost(status).words }))
  return (
    <Picker
      label="Host"
      icon={host === undefined ? <Laptop /> : <Server />}
      side="bottom"
      value={host ?? LOCAL}
      choices={[{ id: LOCAL, name: 'This machine' }, ...others].filter(({ id }) => id !== except)}
      onChange={(chosen) => onChange(chosen === LOCAL ? undefined : chosen)}
    />
  )
}
