import { Command } from 'cmdk'
import { Search } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { flushSync } from 'react-dom'
import { MAX_SEARCH_CHARS } from '#core/search/query.ts'
import { Overlay } from './overlay.tsx'

export interface SheetEntry {
  id: string
  run(): void
}

interface Props<Entry> {
  /** The names of the sheet and of its field. */
  labels: { sheet: string; field: string }
  placeholder: string
  query: string
  entries: Entry[]
  /** Shown in place of the list while that is empty. */
  remark?: string
  draw(entry: Entry): ReactNode
  onQuery(query: string): void
  /** Enter was pressed while there was nothing to choose. */
  onEnterEarly?(): void
  onClose(): void
}

const optionId = ({ id }: SheetEntry) => `palette-${encodeURIComponent(id.toWellFormed())}`

/** Closes a sheet, and then runs an entry. The dialog restores the focus first, so that the entry can then move it. */
export function chooseEntry({ run }: SheetEntry, onClose: () => void): void {
  flushSync(onClose)
  queueMicrotask(run)
}

/** A field above a list of what matches it, of which the user chooses one. */
export function SearchSheet<Entry extends SheetEntry>(props: Props<Entry>) {
  const { labels, placeholder, query, entries, remark, draw, onQuery, onEnterEarly, onClose } = props
  const [value, setValue] = useState('')
  const active = entries.find(({ id }) => id === value)
  const isEmpty = entries.length === 0

  return (
    <Overlay label={labels.sheet} onClose={onClose}>
      <Command
        className="palette"
        label={labels.field}
        value={value}
        onValueChange={setValue}
        shouldFilter={false}
        loop
      >
        <div className="palette-field row">
          <Search />
          {/* cmdk loses the active option when the list is filtered for it, so the ids are our own. */}
          <Command.Input asChild value={query} onValueChange={onQuery} autoFocus>
            <input
              className="grow"
              placeholder={placeholder}
              maxLength={MAX_SEARCH_CHARS}
              aria-activedescendant={active && optionId(active)}
              onKeyDown={({ key }) => key === 'Enter' && isEmpty && onEnterEarly?.()}
            />
          </Command.Input>
        </div>
        <Command.List label="Results" hidden={isEmpty}>
          {entries.map((entry) => (
            <Command.Item asChild key={entry.id} value={entry.id} onSelect={() => chooseEntry(entry, onClose)}>
              <div id={optionId(entry)} className="menu-item">
                {draw(entry)}
              </div>
            </Command.Item>
          ))}
        </Command.List>
        {isEmpty && remark && (
          <p className="palette-remark muted" role="status">
            {remark}
          </p>
        )}
      </Command>
    </Overlay>
  )
}
