import './search.css'
import { useAtom, useSetAtom } from 'jotai'
import { Search } from 'lucide-react'
import { useEffect, useMemo, useRef, useState } from 'react'
import { compareItemIds } from '#core/transcript/item.ts'
import { onTranscriptUpdate } from '../../state/transcript-updates.ts'
import { FindButtons, findKeys } from '../../ui/find-controls.tsx'
import { closeFind, findAtom, goTo, type Target, targetAtom } from './find.ts'
import { SearchField } from './search-field.tsx'
import type { Results } from './search-run.ts'
import { countMatches, lastIn, numberOf, step } from './steps.ts'
import { useSearch } from './use-search.ts'

/** Matches are counted in this many items at first, and in as many more whenever the reader gets to the last. */
const COUNTED_HITS = 1000
/** While an agent writes, the count is made again this often. */
const RECOUNT_MS = 1500

function describe(results: Results | undefined, target: Target | null): string {
  if (!results) return 'Searching…'
  const { hits, state, error } = results
  if (error) return error
  if (hits.length === 0) return state === 'done' ? 'No matches' : 'Searching…'
  const total = `${countMatches(hits).toLocaleString('en')}${state === 'done' ? '' : '+'}`
  const number = target && numberOf(target, hits)
  return number ? `${number.toLocaleString('en')} of ${total}` : `${total} found`
}

/** A session's matches, kept current as it grows. */
function useMatches(session: string, text: string, target: Target | null): Results | undefined {
  const [round, setRound] = useState(0)
  const [grown, setGrown] = useState(false)
  const [depth, setDepth] = useState({ text, count: COUNTED_HITS })
  const count = depth.text === text ? depth.count : COUNTED_HITS
  // A new round is a new search.
  const query = useMemo(() => ({ text, session }), [text, session, round])
  const { results, searching } = useSearch(query, count)

  useEffect(() => onTranscriptUpdate(session, () => setGrown(true)), [session])
  useEffect(() => {
    if (!grown || searching) return
    const timer = setTimeout(() => {
      setGrown(false)
      setRound((last) => last + 1)
    }, RECOUNT_MS)
    return () => clearTimeout(timer)
  }, [grown, searching])

  const oldest = !searching && results?.state === 'paused' ? results.hits.at(count - 1) : undefined
  if (oldest && target && compareItemIds(target.hit.item, oldest.item) <= 0) {
    setDepth({ text, count: count + COUNTED_HITS })
  }

  // The figures of the last round stand until the next is complete.
  const [settled, setSettled] = useState<Results>()
  if (!searching && results !== settled) setSettled(results)
  return [settled, results].find((each) => each?.query.text === text)
}

export function FindBar({ session, text, calls }: { session: string; text: string; calls: number }) {
  const setFind = useSetAtom(findAtom)
  const [target, setTarget] = useAtom(targetAtom)
  const results = useMatches(session, text, target)
  const field = useRef<HTMLInputElement>(null)
  const newest = results?.hits[0]

  // The bar takes the focus each time that it is asked for.
  useEffect(() => {
    field.current?.focus()
    field.current?.select()
  }, [calls])
  useEffect(() => {
    const place = target ? undefined : lastIn(newest)
    if (place) goTo({ ...place, text })
  }, [target, newest, text])

  function move(way: 'earlier' | 'later'): void {
    const place = target && results && step(target, way, results.hits, results.state === 'done')
    if (place) goTo({ ...place, text })
  }

  function close(): void {
    field.current?.closest('.transcript')?.querySelector<HTMLElement>('.windowed-list')?.focus()
    closeFind()
  }

  return (
    <search className="find-bar row" aria-label="This session" onKeyDown={findKeys({ move, close })}>
      <Search />
      <SearchField
        ref={field}
        className="grow"
        aria-label="Find in this session"
        placeholder="Find in this session"
        text={text}
        onText={(typed) => {
          setFind({ session, calls, text: typed })
          setTarget(null)
        }}
      />
      <output className="ellipsis muted small">{text && describe(results, target)}</output>
      <FindButtons move={move} close={close} disabled={!newest} />
    </search>
  )
}
