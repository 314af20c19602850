import { useAtomValue } from 'jotai'
import { folderOnHost } from '#core/hosts.ts'
import { KINDS, type Kind, type SearchQuery } from '#core/search/query.ts'
import { TERMINAL } from '#core/session/session.ts'
import { appAtom } from '../../state/app.ts'
import { sessionsAtom } from '../../state/sessions.ts'
import { baseName, withTilde } from '../../ui/format.ts'
import { type Choice, Picker } from '../../ui/picker.tsx'
import { KIND_NAMES } from './kinds.ts'

const KIND_CHOICES: Choice<Kind | ''>[] = [
  { id: '', name: 'Everything' },
  ...KINDS.map((id) => ({ id, name: KIND_NAMES[id].many })),
]

const byName = (choices: Choice<string>[]) => choices.sort((a, b) => a.name.localeCompare(b.name))

export function Filters({ query, onChange }: { query: SearchQuery; onChange(changes: Partial<SearchQuery>): void }) {
  const { agents, home } = useAtomValue(appAtom)
  const sessions = [...useAtomValue(sessionsAtom).values()].filter(({ agent }) => agent !== TERMINAL)
  const folders = [...new Set(sessions.map(folderOnHost))].map((id) => ({
    id,
    name: baseName(id),
    description: withTilde(home, id),
  }))
  const used = [...new Set(sessions.map(({ agent }) => agent))].map((id) => ({
    id,
    name: agents.find((agent) => agent.id === id)?.name ?? id,
  }))
  return (
    <>
      <Picker
        label="Kind"
        value={query.kinds?.[0] ?? ''}
        choices={KIND_CHOICES}
        onChange={(kind) => onChange({ kinds: kind ? [kind] : undefined })}
      />
      <Picker
        label="Folder"
        value={query.folder ?? ''}
        choices={[{ id: '', name: 'Any folder' }, ...byName(folders)]}
        onChange={(folder) => onChange({ folder: folder || undefined })}
      />
      <Picker
        label="Agent"
        value={query.agent ?? ''}
        choices={[{ id: '', name: 'Any agent' }, ...byName(used)]}
        onChange={(agent) => onChange({ agent: agent || undefined })}
      />
    </>
  )
}
