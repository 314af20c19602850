import { useEffect, useRef, useState } from 'react'
import type { SearchQuery } from '#core/search/query.ts'
import { createSearchRun, type Results, type SearchRun } from './search-run.ts'

/** A search is not started for every key. */
const TYPING_MS = 80

/** The first `count` hits of a query. Another query, or another object for the same one, starts a new search. */
export function useSearch(query: SearchQuery, count: number) {
  const [results, setResults] = useState<Results>()
  const [run, setRun] = useState<SearchRun>()
  const lastText = useRef(query.text)

  useEffect(() => {
    const typed = lastText.current !== query.text
    lastText.current = query.text
    if (query.text === '') return setResults(undefined)
    const next = createSearchRun(query, setResults)
    const timer = setTimeout(setRun, typed ? TYPING_MS : 0, next)
    return () => {
      clearTimeout(timer)
      next.close()
    }
  }, [query])
  useEffect(() => run?.want(count), [run, count])

  const shown = query.text === '' ? undefined : results
  const searching = query.text !== '' && (shown?.query !== query || shown.state === 'searching')
  return { results: shown, searching, run }
}
