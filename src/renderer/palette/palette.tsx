import { Command } from 'cmdk'
import fuzzysort from 'fuzzysort'
import { useAtomValue, useSetAtom } from 'jotai'
import { ChevronRight, Search } from 'lucide-react'
import { useState } from 'react'
import { flushSync } from 'react-dom'
import { type Actions, COMMANDS } from '#core/commands.ts'
import { screenAtom } from '../app/atoms.ts'
import { archivedSessionsAtom, listedSessionsAtom } from '../sessions/atoms.ts'
import { describeStatus, titleOf } from '../sessions/status.ts'
import { Dot, type Tone } from '../ui/dot.tsx'
import { baseName } from '../ui/format.ts'
import { keyLabel } from '../ui/keys.ts'
import { Overlay } from './overlay.tsx'

/** More than anyone reads before typing another letter. */
const MAX_SHOWN = 50
/** With nothing typed, the commands must still be in sight. */
const RECENT_SESSIONS = 5

interface Entry {
  id: string
  title: string
  folder?: string
  note?: string
  tone?: Tone
  run(): void
}

const optionId = ({ id }: Entry) => `palette-${id}`

function useEntries(query: string, actions: Actions): Entry[] {
  const setScreen = useSetAtom(screenAtom)
  const all = [...useAtomValue(listedSessionsAtom), ...useAtomValue(archivedSessionsAtom)]
  const sessions = all.map((session): Entry => {
    const { tone, words } = describeStatus(session)
    return {
      id: `session:${session.id}`,
      title: titleOf(session),
      folder: baseName(session.folder),
      note: session.archived ? 'archived' : words,
      tone,
      run: () => setScreen({ name: 'session', id: session.id }),
    }
  })
  const commands = COMMANDS.flatMap(({ id, title, keys }): Entry[] => {
    const run = actions[id]
    return run && id !== 'palette' ? [{ id, title, note: keys && keyLabel(keys), run }] : []
  })
  if (query === '') return [...sessions.slice(0, RECENT_SESSIONS), ...commands]
  return fuzzysort
    .go(query, [...commands, ...sessions], { keys: ['title', 'folder'], limit: MAX_SHOWN, threshold: 0 })
    .map(({ obj }) => obj)
}

export function Palette({ actions, onClose }: { actions(): Actions; onClose(): void }) {
  const [query, setQuery] = useState('')
  const entries = useEntries(query.trim(), actions())
  const [value, setValue] = useState('')
  const active = entries.find(({ id }) => id === value)

  function choose({ run }: Entry): void {
    // The dialog hands the focus back first, so that the command has the last word on where it goes.
    flushSync(onClose)
    queueMicrotask(run)
  }

  return (
    <Overlay label="Search" onClose={onClose}>
      <Command
        className="palette"
        label="Search commands and sessions"
        value={value}
        onValueChange={setValue}
        shouldFilter={false}
        loop
      >
        <div className="palette-field row">
          <Search />
          {/* cmdk loses the active option when the list is filtered for it, so the ids are our own. */}
          <Command.Input asChild value={query} onValueChange={setQuery} autoFocus>
            <input
              className="grow"
              placeholder="Search commands and sessions"
              aria-activedescendant={active && optionId(active)}
            />
          </Command.Input>
        </div>
        <Command.List label="Results">
          {entries.map((entry) => (
            <Command.Item asChild key={entry.id} value={entry.id} onSelect={() => choose(entry)}>
              <div id={optionId(entry)} className="menu-item">
                {' '}
                <span className="palette-mark">{entry.tone ? <Dot tone={entry.tone} /> : <ChevronRight />}</span>
                <span className="ellipsis">{entry.title}</span>
                <span className="grow ellipsis muted small">{entry.folder}</span>
                <span className="palette-note muted small">{entry.note}</span>
              </div>
            </Command.Item>
          ))}
          {entries.length === 0 && (
            <Command.Item className="menu-item muted" value="nothing" disabled>
              No command, title or folder matches.
            </Command.Item>
          )}
        </Command.List>
      </Command>
    </Overlay>
  )
}
