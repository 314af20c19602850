import { tokensIn, totalOf, type UsageRow } from '#core/usage/usage.ts'
import { formatCost, formatCount } from '../../ui/format.ts'
import type { Group } from './groups.ts'

/** As many as there are shades to tell apart. */
const MAX_SERIES = 4

export type Measure = 'tokens' | 'cost'

function seriesOf(groups: Group[]): Pick<Group, 'key' | 'name' | 'rows'>[] {
  if (groups.length <= MAX_SERIES) return groups
  const others = groups.slice(MAX_SERIES - 1).flatMap(({ rows }) => rows)
  return [...groups.slice(0, MAX_SERIES - 1), { key: '', name: 'Others', rows: others }]
}

/** A bar for each day, divided among the groups. The table has the same figures for those who cannot see it. */
export function UsageChart({ days, groups, measure }: { days: string[]; groups: Group[]; measure: Measure }) {
  const series = seriesOf(groups).map((each) => ({ ...each, byDay: Map.groupBy(each.rows, ({ day }) => day) }))
  const sizeOf = (rows: UsageRow[] = []) => (measure === 'cost' ? totalOf(rows).costUsd : tokensIn(totalOf(rows)))
  const format = (size: number) => (measure === 'cost' ? formatCost(size) : `${formatCount(size)} tokens`)
  const bars = days.map((day) => {
    const parts = series.map(({ key, byDay }) => ({ key, size: sizeOf(byDay.get(day)) }))
    return { day, parts, size: parts.reduce((sum, { size }) => sum + size, 0) }
  })
  const highest = bars.reduce((most, { size }) => Math.max(most, size), 0)
  if (highest === 0) return <p className="muted">No agent has reported a cost for these days.</p>
  return (
    <figure className="usage-chart stack">
      <span className="muted small">{format(highest)}</span>
      <div className="usage-bars" role="img" aria-label={`A bar for each day. The highest is ${format(highest)}.`}>
        {bars.map(({ day, parts, size }) => (
          <div key={day} className="usage-series" title={`${day}: ${format(size)}`}>
            {parts.map((part) => (
              <span key={part.key} style={{ height: `${(100 * part.size) / highest}%` }} />
            ))}
          </div>
        ))}
      </div>
      <div className="row muted small">
        <span className="grow">{days[0]}</span>
        {days.at(-1)}
      </div>
      <figcaption className="usage-series usage-legend row wrap small">
        {series.map(({ key, name }) => (
          <span key={key} className="row">
            {name}
          </span>
        ))}
      </figcaption>
    </figure>
  )
}
