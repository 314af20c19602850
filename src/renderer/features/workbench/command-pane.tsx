import { ChevronDown, ChevronUp } from 'lucide-react'
import { useState } from 'react'
import type { CommandView } from '#core/contract/artifacts.ts'
import { hostOf, onHost } from '#core/hosts.ts'
import { oneLine } from '#core/text.ts'
import { bridge } from '../../state/bridge.ts'
import { Button } from '../../ui/button.tsx'
import { Dot } from '../../ui/dot.tsx'
import { Picker } from '../../ui/picker.tsx'
import { attempt } from '../../ui/toast.tsx'
import { TerminalPane } from '../terminal/terminal-pane.tsx'

const NAME_CHARS = 80

interface Props {
  session: string
  commands: CommandView[]
  shown: CommandView
  onShow(id: string): void
}

/** The terminal of one command at a time. It takes keys, so a command that asks something can be answered. */
export function CommandPane({ session, commands, shown: { id, command, running }, onShow }: Props) {
  const [open, setOpen] = useState(true)
  const choices = commands.map((each) => ({
    id: each.id,
    name: oneLine(each.command, NAME_CHARS),
    description: each.running ? 'Running' : undefined,
  }))
  const fold = open ? 'Hide the terminal' : 'Show the terminal'
  return (
    <div className="command-pane" data-open={open}>
      <div className="command-bar row">
        <Dot tone={running ? 'working' : 'idle'} label={running ? 'running' : 'ended'} />
        <div className="grow">
          <Picker label="Command" value={id} choices={choices} onChange={onShow} />
        </div>
        {running && (
          <Button
            look="quiet"
            aria-label={`Stop ${oneLine(command, NAME_CHARS)}`}
            onClick={() => attempt(bridge.stopCommand({ session, command: id }))}
          >
            Stop
          </Button>
        )}
        <Button look="icon" aria-label={fold} title={fold} onClick={() => setOpen(!open)}>
          {open ? <ChevronDown /> : <ChevronUp />}
        </Button>
      </div>
      {open && (
        <div className="command-screen">
          <TerminalPane
            key={id}
            id={onHost(hostOf(session), id)}
            guest="the command"
            label="Command terminal"
            takesFocus={false}
          />
        </div>
      )}
    </div>
  )
}
