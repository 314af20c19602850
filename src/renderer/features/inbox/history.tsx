import { useEffect, useRef, useState } from 'react'
import { type DecisionPage, describeOutcome, MAX_QUERY_CHARS, type PastDecision } from '#core/inbox/history.ts'
import type { Decider } from '#core/policy/request.ts'
import type { Result } from '#core/result.ts'
import { count } from '#core/text.ts'
import { bridge } from '../../state/bridge.ts'
import { useSession } from '../../state/sessions.ts'
import { Button } from '../../ui/button.tsx'
import { Dot, type Tone } from '../../ui/dot.tsx'
import { Empty } from '../../ui/empty.tsx'
import { type Choice, Picker } from '../../ui/picker.tsx'
import { reveal } from '../../ui/reveal.tsx'
import { HostPicker } from '../hosts/host-picker.tsx'
import { SessionLink } from './session-link.tsx'

/** A search shares its thread with the agents' output, so one is not made for every key. */
const TYPING_MS = 120

const DECIDERS: Choice<Decider | 'anyone'>[] = [
  { id: 'anyone', name: 'By anyone' },
  { id: 'user', name: 'By you' },
  { id: 'rule', name: 'By a rule' },
  { id: 'mode', name: 'By the mode' },
  { id: 'guard', name: 'By the guard' },
]
const TONES: Record<PastDecision['verdict'], Tone> = { allow: 'ok', deny: 'bad', expired: 'idle' }
const when = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' })

interface Search {
  text: string
  by?: Decider
  host?: string
  /** Where each page after the first starts, down to the one on screen. */
  trail: number[]
}

function DecisionRow({ decision }: { decision: PastDecision }) {
  const session = useSession(decision.session)
  const { verdict, tool, summary, reason, ts } = decision
  if (!session) return null
  return (
    <li className="decision">
      <div className="row small">
        <Dot tone={TONES[verdict]} />
        <strong>{describeOutcome(decision)}</strong>
        <span className="muted ellipsis">{tool}</span>
        <SessionLink session={session} className="muted" />
        <time className="muted" dateTime={new Date(ts).toISOString()}>
          {when.format(ts)}
        </time>
      </div>
      <p className="mono">{reveal(summary)}</p>
      {reason && <p className="muted small">{reason}</p>}
    </li>
  )
}

export function History() {
  const [search, setSearch] = useState<Search>({ text: '', trail: [] })
  const [found, setFound] = useState<{ search: Search; page: Result<DecisionPage> }>()
  const pane = useRef<HTMLElement>(null)

  useEffect(() => {
    let wanted = true
    const { text, by, host, trail } = search
    async function load(): Promise<void> {
      const page = await bridge.decisionPage({ text, by, host, before: trail.at(-1) })
      if (!wanted) return
      setFound({ search, page })
      pane.current?.scrollTo(0, 0)
    }
    const timer = setTimeout(load, text === '' ? 0 : TYPING_MS)
    return () => {
      wanted = false
      clearTimeout(timer)
    }
  }, [search])

  const { rows = [], older } = found?.page.ok ? found.page.value : {}
  const shown = found?.search ?? search
  const isNarrowed = shown.text.trim() !== '' || shown.by !== undefined
  function turn(trail: number[]): void {
    setSearch({ ...shown, trail })
    // The button may be disabled on the page that it leads to.
    pane.current?.focus()
  }

  return (
    <>
      <search className="inbox-search column row" aria-label="Decisions">
        <input
          className="input grow"
          type="search"
          aria-label="Search decisions"
          placeholder="Search commands, files, reasons and sessions"
          maxLength={MAX_QUERY_CHARS}
          value={search.text}
          onChange={(event) => setSearch({ ...search, text: event.target.value, trail: [] })}
        />
        <Picker
          label="Decided"
          value={search.by ?? 'anyone'}
          choices={DECIDERS}
          onChange={(by) => setSearch({ ...search, by: by === 'anyone' ? undefined : by, trail: [] })}
        />
        <HostPicker host={search.host} onChange={(host) => setSearch({ ...search, host, trail: [] })} />
      </search>
      <p className="visually-hidden" role="status">
        {found?.page.ok && `${count(rows.length, 'decision')} on page ${shown.trail.length + 1}`}
      </p>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard */}
      <section ref={pane} className="inbox-pane" aria-label="Past decisions" tabIndex={0}>
        {found?.page.ok === false && (
          <Empty title="The history could not be read" text={found.page.error}>
            <Button onClick={() => setSearch({ ...search })}>Try again</Button>
          </Empty>
        )}
        {found?.page.ok && rows.length === 0 && (
          <Empty
            title={isNarrowed ? 'No decision matches' : 'No decisions yet'}
            text={
              isNarrowed
                ? 'Try fewer words, or another decider.'
                : 'Each step that is allowed or denied is listed here.'
            }
          />
        )}
        {rows.length > 0 && (
          <ol className="decisions column" aria-label="Decisions">
            {rows.map((decision) => (
              <DecisionRow key={decision.id} decision={decision} />
            ))}
          </ol>
        )}
      </section>
      {(older !== undefined || shown.trail.length > 0) && (
        <nav className="inbox-pages column row" aria-label="Pages">
          <Button disabled={shown.trail.length === 0} onClick={() => turn(shown.trail.slice(0, -1))}>
            Newer
          </Button>
          <span className="muted small">Page {shown.trail.length + 1}</span>
          <Button disabled={older === undefined} onClick={() => older && turn([...shown.trail, older])}>
            Older
          </Button>
        </nav>
      )}
    </>
  )
}
