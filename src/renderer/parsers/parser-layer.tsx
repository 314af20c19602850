import { getDefaultStore, useAtom, useAtomValue } from 'jotai'
import { useEffect } from 'react'
import { bridge } from '../state/bridge.ts'
import { onTranscriptUpdate } from '../state/transcript-updates.ts'
import { Button } from '../ui/button.tsx'
import { endedParsersAtom, mistakesAtom, type ParserChoice, parsersAtom } from './failures.ts'
import { createParserRunner, type ParserRunner } from './runner.ts'

const store = getDefaultStore()
const runners = new Map<string, ParserRunner>()

const keyOf = ({ agent, version }: ParserChoice) => `${agent} ${version}`

function closeRunner(key: string): void {
  runners.get(key)?.close()
  runners.delete(key)
}

// A parser that is edited, disabled or removed loses its sandbox at once, on screen or not.
store.sub(parsersAtom, () => {
  const current = new Set(store.get(parsersAtom).map(keyOf))
  for (const key of runners.keys()) if (!current.has(key)) closeRunner(key)
})

function runnerOf(key: string): ParserRunner | undefined {
  const parser = store.get(parsersAtom).find((each) => keyOf(each) === key)
  if (parser && !runners.has(key) && !store.get(endedParsersAtom).has(parser.version)) {
    const runner = createParserRunner(parser, {
      onFailure(reason) {
        store.set(endedParsersAtom, (ended) => new Map(ended).set(parser.version, reason))
        closeRunner(key)
      },
      onMistake(mistake) {
        const known = store.get(mistakesAtom)
        if (!known.has(parser.version)) store.set(mistakesAtom, new Map(known).set(parser.version, mistake))
      },
    })
    runners.set(key, runner)
  }
  return runners.get(key)
}

/** While it is mounted, a session's addon parser follows its log. It draws only the notice of one that failed. */
export function ParserLayer({ session, agent }: { session: string; agent: string }) {
  const parser = useAtomValue(parsersAtom).find((each) => each.agent === agent)
  const [ended, setEnded] = useAtom(endedParsersAtom)
  const failure = parser && ended.get(parser.version)
  const key = parser && keyOf(parser)

  useEffect(() => {
    if (key === undefined) return
    if (failure !== undefined) {
      void bridge.hideLayer({ session })
      return
    }
    const update = () => runnerOf(key)?.update(session)
    update()
    return onTranscriptUpdate(session, update)
  }, [session, key, failure])

  if (!parser || failure === undefined) return null
  return (
    <div className="callout row" role="alert">
      <span className="grow">
        The parser of {parser.addonName} was ended, so this session is shown without it. {failure}
      </span>
      <Button onClick={() => setEnded(new Map([...ended].filter(([version]) => version !== parser.version)))}>
        Try it again
      </Button>
    </div>
  )
}
