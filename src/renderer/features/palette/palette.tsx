import fuzzysort from 'fuzzysort'
import { useAtomValue, useSetAtom } from 'jotai'
import { ChevronRight, TextSearch } from 'lucide-react'
import { useMemo, useState } from 'react'
import type { Actions } from '#core/commands.ts'
import type { Hit } from '#core/search/query.ts'
import { describePlace } from '#core/session/place.ts'
import type { SessionView } from '#core/session/session.ts'
import { screenAtom } from '../../state/app.ts'
import { unreachableNamesAtom } from '../../state/hosts.ts'
import { commandsAtom } from '../../state/keys.ts'
import { recentProjectsAtom } from '../../state/projects.ts'
import { archivedSessionsAtom, listedSessionsAtom, sessionsAtom } from '../../state/sessions.ts'
import { Dot, type Tone } from '../../ui/dot.tsx'
import { keyLabel } from '../../ui/keys.ts'
import { keyOfHit, openSearch } from '../search/atoms.ts'
import { openHit } from '../search/find.ts'
import { Snippet } from '../search/snippet.tsx'
import { useSearch } from '../search/use-search.ts'
import { describeStatus, titleOf } from '../sessions/status.ts'
import { SearchSheet, type SheetEntry } from './search-sheet.tsx'

/** More than anyone reads before typing another letter. */
const MAX_SHOWN = 50
const MATCHING = { limit: MAX_SHOWN, threshold: 0 }
/** With nothing typed, the commands must still be in sight. */
const RECENT_SESSIONS = 5
/** Commands and titles that match less well come after the hits, which must be in sight. */
const ABOVE_HITS = 6
/** The Search screen has the rest. */
const SHOWN_HITS = 8
/** Fewer letters are in nearly every transcript, and are mostly the start of a command. */
const HIT_CHARS = 3
/** What a row has room for before the match. */
const LEAD_CHARS = 20

interface Entry extends SheetEntry {
  title: string
  folder?: string
  note?: string
  tone?: Tone
  hit?: Hit
}

/** Thousands of sessions are matched at each key, so only those that are shown are made into entries. */
function matchingSessions(query: string, sessions: SessionView[]): SessionView[] {
  if (query === '') return sessions.slice(0, RECENT_SESSIONS)
  return fuzzysort.go(query, sessions, { ...MATCHING, keys: [titleOf, describePlace] }).map(({ obj }) => obj)
}

function useEntries(query: string, actions: Actions): Entry[] {
  const setScreen = useSetAtom(screenAtom)
  const [listed, archived] = [useAtomValue(listedSessionsAtom), useAtomValue(archivedSessionsAtom)]
  const matching = useMemo(() => matchingSessions(query, listed.concat(archived)), [query, listed, archived])
  const sessions = matching.map((session): Entry => {
    const { tone, words } = describeStatus(session)
    return {
      id: `session:${session.id}`,
      title: titleOf(session),
      folder: describePlace(session),
      note: session.archived ? 'archived' : words,
      tone,
      run: () => setScreen({ name: 'session', id: session.id }),
    }
  })
  const commands = useAtomValue(commandsAtom).flatMap(({ id, title, keys }): Entry[] => {
    const run = actions[id]
    return run && id !== 'palette' ? [{ id, title, note: keys && keyLabel(keys), run }] : []
  })
  const projects = useAtomValue(recentProjectsAtom).flatMap(({ folder, name }): Entry[] => [
    {
      id: `start:${folder}`,
      title: `New session in ${name}`,
      run: () => setScreen({ name: 'start', project: folder }),
    },
    { id: `project:${folder}`, title: `Settings of ${name}`, run: () => setScreen({ name: 'project', folder }) },
  ])
  if (query === '') return [...sessions, ...commands]
  return fuzzysort
    .go(query, [...commands, ...sessions, ...projects], { ...MATCHING, keys: ['title', 'folder'] })
    .map(({ obj }) => obj)
}

/** What the transcripts have, and the way to all of it. */
function useHitEntries(text: string): Entry[] {
  const sessions = useAtomValue(sessionsAtom)
  const query = useMemo(() => ({ text: text.length >= HIT_CHARS || /[^ -~]/.test(text) ? text : '' }), [text])
  const { results, searching } = useSearch(query, SHOWN_HITS)
  const missed = useAtomValue(unreachableNamesAtom)
  if (text === '') return []
  const hits = (results?.query === query ? results.hits : []).flatMap((hit): Entry[] => {
    const session = sessions.get(hit.session)
    return session ? [{ id: `hit:${keyOfHit(hit)}`, title: titleOf(session), hit, run: () => openHit(hit, text) }] : []
  })
  const outcome = results?.state === 'done' && hits.length === 0 ? 'no matches' : undefined
  const leftOut = missed.length > 0 ? `not searched: ${missed.join(', ')}` : undefined
  const note = searching ? 'searching…' : (leftOut ?? outcome)
  // It comes first, so that hits which arrive late do not move it from under the pointer or the selection.
  return [{ id: 'everywhere', title: `Search every session for “${text}”`, note, run: () => openSearch(text) }, ...hits]
}

function EntryView({ entry: { title, folder, note, tone, hit } }: { entry: Entry }) {
  if (hit) {
    return (
      <>
        <span className="palette-mark">
          <TextSearch />
        </span>
        <span className="grow ellipsis">
          <Snippet hit={hit} lead={LEAD_CHARS} />
        </span>
        <span className="palette-source ellipsis muted small">{title}</span>
      </>
    )
  }
  return (
    <>
      <span className="palette-mark">{tone ? <Dot tone={tone} /> : <ChevronRight />}</span>
      <span className="ellipsis">{title}</span>
      <span className="grow ellipsis muted small">{folder}</span>
      <span className="palette-note muted small">{note}</span>
    </>
  )
}

export function Palette({ actions, onClose }: { actions(): Actions; onClose(): void }) {
  const [query, setQuery] = useState('')
  const entries = useEntries(query.trim(), actions()).toSpliced(ABOVE_HITS, 0, ...useHitEntries(query.trim()))
  return (
    <SearchSheet
      labels={{ sheet: 'Search', field: 'Search commands and sessions' }}
      placeholder="Search commands, sessions and transcripts"
      query={query}
      entries={entries}
      draw={(entry) => <EntryView entry={entry} />}
      onQuery={setQuery}
      onClose={onClose}
    />
  )
}
