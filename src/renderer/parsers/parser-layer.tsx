import { getDefaultStore, useAtom, useAtomValue } from 'jotai'
import { useEffect } from 'react'
import { bridge } from '../state/bridge.ts'
import { onTranscriptUpdate } from '../state/transcript-updates.ts'
import { Button } from '../ui/button.tsx'
import { endedParsersAtom, mistakesAtom, type ParserChoice, parsersAtom } from './failures.ts'
import { createParserHost, type ParserHost } from './host.ts'

const store = getDefaultStore()
const hosts = new Map<string, ParserHost>()

const keyOf = ({ agent, version }: ParserChoice) => `${agent} ${version}`

function closeHost(key: string): void {
  hosts.get(key)?.close()
  hosts.delete(key)
}

// A parser that is edited, disabled or removed loses its sandbox at once, on screen or not.
store.sub(parsersAtom, () => {
  const current = new Set(store.get(parsersAtom).map(keyOf))
  for (const key of hosts.keys()) if (!current.has(key)) closeHost(key)
})

function hostOf(key: string): ParserHost | undefined {
  const parser = store.get(parsersAtom).find((each) => keyOf(each) === key)
  if (parser && !hosts.has(key) && !store.get(endedParsersAtom).has(parser.version)) {
    const host = createParserHost(parser, {
      onFailure(reason) {
        store.set(endedParsersAtom, (ended) => new Map(ended).set(parser.version, reason))
        closeHost(key)
      },
      onMistake(mistake) {
        const known = store.get(mistakesAtom)
        if (!known.has(parser.version)) store.set(mistakesAtom, new Map(known).set(parser.version, mistake))
      },
    })
    hosts.set(key, host)
  }
  return hosts.get(key)
}

/** While it is mounted, a session's addon parser follows its log. It draws only the notice of one that failed. */
export function ParserLayer({ session, agent }: { session: string; agent: string }) {
  const parser = useAtomValue(parsersAtom).find((each) => each.agent === agent)
  const [ended, setEnded] = useAtom(endedParsersAtom)
  const failure = parser && ended.get(parser.version)
  const key = parser && keyOf(parser)

  useEffect(() => {
    if (key === undefined) return
    if (failure !== undefined) return void bridge.hideLayer({ session })
    const update = () => hostOf(key)?.update(session)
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
