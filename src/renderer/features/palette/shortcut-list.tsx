import { useAtomValue } from 'jotai'
import { X } from 'lucide-react'
import type { Command } from '#core/commands.ts'
import { commandsAtom } from '../../state/keys.ts'
import { Button } from '../../ui/button.tsx'
import { keyLabel } from '../../ui/keys.ts'
import { Overlay } from './overlay.tsx'

const groupsOf = (commands: Command[]): [string, Command[]][] => [
  ['Getting around', [...commands, { title: 'Switch session', keys: 'Mod+1…9' }]],
  [
    'Writing',
    [
      { title: 'Send, or queue', keys: 'Enter' },
      { title: 'New line', keys: 'Shift+Enter' },
      { title: 'Recall a prompt', keys: 'Up' },
      { title: 'Name a file', keys: '@' },
      { title: 'List the agent’s commands', keys: '/' },
      { title: 'Next permission mode', keys: 'Shift+Tab' },
    ],
  ],
]

export function ShortcutList({ onClose }: { onClose(): void }) {
  const all = useAtomValue(commandsAtom)
  return (
    <Overlay label="Keyboard shortcuts" onClose={onClose}>
      <div className="shortcuts">
        <div className="row">
          <h2 className="grow">Keyboard shortcuts</h2>
          <Button look="icon" aria-label="Close" onClick={onClose}>
            <X />
          </Button>
        </div>
        {groupsOf(all).map(([heading, commands]) => (
          <div key={heading}>
            <h3 className="muted small">{heading}</h3>
            <dl>
              {commands.map(
                ({ title, keys }) =>
                  keys && (
                    <div key={title} className="row">
                      <dt className="grow">{title}</dt>
                      <dd>
                        <kbd>{keyLabel(keys)}</kbd>
                      </dd>
                    </div>
                  ),
              )}
            </dl>
          </div>
        ))}
        <p className="muted small">
          A focused terminal keeps the keys that shells use. Change any under <code>keys</code> in settings.json.
        </p>
      </div>
    </Overlay>
  )
}
