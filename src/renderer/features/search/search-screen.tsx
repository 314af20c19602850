import './search.css'
import { useAtom, useAtomValue } from 'jotai'
import { type KeyboardEvent, useEffect, useRef } from 'react'
import type { Hit, SearchQuery } from '#core/search/query.ts'
import { count } from '#core/text.ts'
import { screenAtom } from '../../state/app.ts'
import { unreachableNamesAtom } from '../../state/hosts.ts'
import { Button } from '../../ui/button.tsx'
import { Empty } from '../../ui/empty.tsx'
import { isComposing } from '../../ui/keys.ts'
import { keyOfHit, PAGE_HITS, searchAtom } from './atoms.ts'
import { Filters } from './filters.tsx'
import { openHit } from './find.ts'
import { HitList } from './hit-list.tsx'
import { SearchField } from './search-field.tsx'
import type { Results } from './search-run.ts'
import { useSearch } from './use-search.ts'
import { useUnindexed } from './use-unindexed.ts'

function describe(results: Results | undefined, searching: boolean, wanted: number): string {
  if (searching) return 'Searching…'
  if (!results || results.error) return ''
  const found = count(results.hits.length, 'result')
  if (results.state === 'done') return found
  return results.hits.length < wanted ? `Stopped after ${found}` : `First ${found}`
}

/** Up and Down go through the field and the hits. From the field, Down goes to the hit that was opened last. */
function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const way = { ArrowDown: 1, ArrowUp: -1 }[event.key]
  if (!way || isComposing(event.nativeEvent)) return
  const stops = [...event.currentTarget.querySelectorAll<HTMLElement>('input[type=search], .hit, .more-hits')]
  const at = event.target instanceof HTMLElement ? stops.indexOf(event.target) : -1
  if (at < 0) return
  event.preventDefault()
  const opened = at === 0 && way > 0 ? stops.find(({ ariaCurrent }) => ariaCurrent === 'true') : undefined
  const next = opened ?? stops[at + way]
  next?.focus()
}

export function SearchScreen() {
  const [search, setSearch] = useAtom(searchAtom)
  const { query, opened } = search
  const { results, searching, run } = useSearch(query, search.count)
  const unindexed = useUnindexed(query)
  const missed = useAtomValue(unreachableNamesAtom)
  const field = useRef<HTMLInputElement>(null)
  const pane = useRef<HTMLDivElement>(null)
  const visit = useAtomValue(screenAtom)
  const hits = results?.hits ?? []

  // Asking for the screen again gives the field the focus.
  useEffect(() => {
    field.current?.focus()
    field.current?.select()
  }, [visit])

  function change(changes: Partial<SearchQuery>): void {
    setSearch({ query: { ...query, ...changes }, count: PAGE_HITS })
    pane.current?.scrollTo(0, 0)
  }

  function open(hit: Hit): void {
    setSearch({ ...search, opened: keyOfHit(hit) })
    openHit(hit, results?.query.text ?? query.text)
  }

  function more(): void {
    // The button goes when there is no more, and must not take the focus with it.
    const rows = [...(pane.current?.querySelectorAll<HTMLElement>('.hit') ?? [])]
    rows.at(-1)?.focus()
    setSearch({ ...search, count: hits.length + PAGE_HITS })
    run?.want(hits.length + PAGE_HITS)
  }

  const isFiltered = Boolean(query.kinds || query.folder || query.agent)

  function drawResults() {
    if (query.text === '') {
      return (
        <Empty
          title="Search every session"
          text="Any part of a word will do, in any case. Quotes, stars and other signs are taken as they are."
        />
      )
    }
    if (results?.error) {
      return (
        <Empty title="The search failed" text={results.error}>
          <Button onClick={() => change({})}>Try again</Button>
        </Empty>
      )
    }
    if (results?.state === 'done' && hits.length === 0) {
      return (
        <Empty title="No matches" text="The text must be there exactly as it is typed. Try a shorter part of it.">
          {isFiltered && (
            <Button onClick={() => change({ kinds: undefined, folder: undefined, agent: undefined })}>
              Search without filters
            </Button>
          )}
        </Empty>
      )
    }
    return (
      <div className="column">
        <HitList hits={hits} opened={opened} onOpen={open} />
        {results?.state === 'paused' && !searching && (
          <Button className="more-hits" onClick={more}>
            {hits.length < search.count ? 'Go on searching' : 'Show more'}
          </Button>
        )}
      </div>
    )
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the keys come from the controls inside it
    <div className="session" onKeyDown={moveFocus}>
      <header className="session-header row">
        <h1>Search</h1>
      </header>
      <search className="search-form column stack" aria-label="Every session">
        <SearchField
          ref={field}
          className="input"
          type="search"
          aria-label="Search every session"
          placeholder="Search messages, commands, output, diffs and paths"
          text={query.text}
          onText={(text) => change({ text })}
        />
        <div className="row wrap">
          <Filters query={query} onChange={change} />
          <output className="muted small">{describe(results, searching, search.count)}</output>
          {searching && results?.query === query && (
            <Button look="quiet" onClick={run?.stop}>
              Stop
            </Button>
          )}
        </div>
        {missed.length > 0 && <p className="muted small">Unreachable, and not searched: {missed.join(', ')}.</p>}
        {results?.problems?.map((problem) => (
          <p key={problem} className="callout small">
            {problem}
          </p>
        ))}
        {unindexed > 0 && (
          <p className="callout small">
            {count(unindexed, 'item')} still to index. Searches find them too, but take longer.
          </p>
        )}
      </search>
      <div ref={pane} className="search-pane">
        {drawResults()}
      </div>
    </div>
  )
}
