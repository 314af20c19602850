import '../settings/agents.css'
import './usage.css'
import { useAtomValue } from 'jotai'
import { useState } from 'react'
import { describeCost, lastDays, totalOf, type UsageRow, type UsageTotal } from '#core/usage/usage.ts'
import { bridge } from '../../state/bridge.ts'
import { minuteAtom } from '../../state/clock.ts'
import { hostsAtom } from '../../state/hosts.ts'
import { meteredAccountsAtom } from '../../state/meters.ts'
import { agentOfAtom } from '../../state/sessions.ts'
import { Picker } from '../../ui/picker.tsx'
import { useLoaded } from '../../ui/use-loaded.ts'
import { MeterList } from '../accounts/meters.tsx'
import { GROUPINGS, type Grouping, groupUsage } from './groups.ts'
import { type Measure, UsageChart } from './usage-chart.tsx'

const SPANS = [
  { id: '7', name: 'Last 7 days' },
  { id: '30', name: 'Last 30 days' },
  { id: '90', name: 'Last 90 days' },
  { id: '365', name: 'Last 365 days' },
  { id: 'all', name: 'All time' },
]
const MEASURES = [
  { id: 'tokens', name: 'Tokens' },
  { id: 'cost', name: 'Cost' },
] as const
/** A bar is then about one pixel wide. The table still covers every day. */
const MAX_CHART_DAYS = 365

/** Of this machine and of every other host. */
async function loadUsage(hosts: string[], since?: string): Promise<{ rows: UsageRow[]; problems: string[] }> {
  const all = [undefined, ...hosts]
  const replies = await Promise.all(all.map((host) => bridge.listUsage({ since, host })))
  return {
    rows: replies.flatMap((reply) => (reply.ok ? reply.value : [])),
    problems: replies.flatMap((reply, at) =>
      reply.ok ? [] : `${all[at] ?? 'This machine'} is left out. ${reply.error}`,
    ),
  }
}

function Limits() {
  const accounts = useAtomValue(meteredAccountsAtom)
  return (
    <section className="stack" aria-label="Plan limits">
      <h2>Plan limits</h2>
      {accounts.length === 0 ? (
        <p className="muted">
          None is known. Claude Code and Codex report them with their answers, if they are on a plan.
        </p>
      ) : (
        <div className="agents">
          {accounts.map(({ name, windows }) => (
            <section key={name} className="agent stack" aria-label={name}>
              <h3>{name}</h3>
              <MeterList windows={windows} />
            </section>
          ))}
        </div>
      )}
    </section>
  )
}

function TableRow({ name, total }: { name: string; total: UsageTotal }) {
  return (
    <tr>
      <th scope="row">{name}</th>
      <td>{total.inputTokens.toLocaleString('en')}</td>
      <td>{total.cachedTokens.toLocaleString('en')}</td>
      <td>{total.outputTokens.toLocaleString('en')}</td>
      <td>{describeCost(total)}</td>
    </tr>
  )
}

export function UsageScreen() {
  const now = useAtomValue(minuteAtom)
  const hosts = useAtomValue(hostsAtom).map(({ name }) => name)
  const agentOf = useAtomValue(agentOfAtom)
  const [span, setSpan] = useState('30')
  const [by, setBy] = useState<Grouping>('agent')
  const [measure, setMeasure] = useState<Measure>('tokens')
  const days = lastDays(span === 'all' ? MAX_CHART_DAYS : Number(span), now)
  const since = span === 'all' ? undefined : days[0]
  const loaded = useLoaded(() => loadUsage(hosts, since), [since, now, ...hosts].join())
  const rows = loaded?.rows ?? []
  const groupsBy = (grouping: Grouping) => groupUsage(rows, grouping, (agent) => agentOf(agent).name)

  return (
    <div className="page">
      <div className="column">
        <h1>Usage</h1>
        <Limits />
        <section className="stack" aria-label="Tokens and cost">
          <div className="row wrap">
            <h2 className="grow">Tokens and cost</h2>
            <Picker<Measure> label="Show" side="bottom" value={measure} choices={MEASURES} onChange={setMeasure} />
            <Picker<Grouping> label="Group" lead="By" side="bottom" value={by} choices={GROUPINGS} onChange={setBy} />
            <Picker label="Days" side="bottom" value={span} choices={SPANS} onChange={setSpan} />
          </div>
          {loaded?.problems.map((problem) => (
            <p key={problem} className="callout">
              {problem}
            </p>
          ))}
          {loaded && rows.length === 0 && <p className="muted">No agent has reported any usage in these days.</p>}
          {rows.length > 0 && (
            <>
              <UsageChart days={days} groups={groupsBy(by === 'day' ? 'agent' : by)} measure={measure} />
              <table className="usage-table">
                <thead>
                  <tr>
                    {[GROUPINGS.find(({ id }) => id === by)?.name, 'In', 'Cached', 'Out', 'Cost'].map((heading) => (
                      <th key={heading} scope="col">
                        {heading}
                      </th>
                    ))}
                  </tr>
                </thead>
                <tbody>
                  {groupsBy(by).map(({ key, name, total }) => (
                    <TableRow key={key} name={name} total={total} />
                  ))}
                </tbody>
                <tfoot>
                  <TableRow name="Total" total={totalOf(rows)} />
                </tfoot>
              </table>
              <p className="muted small">
                Cost is what the agents reported. On a plan, that is what the same work would cost with an API key.
                “About” means that one figure was divided among days or models.
              </p>
            </>
          )}
        </section>
      </div>
    </div>
  )
}
