import './accounts.css'
import { useAtomValue, useSetAtom } from 'jotai'
import { describeWindow, isUsedUp, type Meter, tightestOf } from '#core/accounts/limits.ts'
import { screenAtom } from '../../state/app.ts'
import { minuteAtom } from '../../state/clock.ts'
import { meteredAccountsAtom } from '../../state/meters.ts'
import { formatAge, formatMoment } from '../../ui/format.ts'

/** From here on, the bar has the colour of a warning. */
const NEARLY_USED_PERCENT = 90

export const percentOf = ({ usedPercent }: Meter): string => `${Math.floor(usedPercent)}%`

function describeMeter(meter: Meter, now: number): string {
  const { resetsAt, reportedAt } = meter
  const age = formatAge(now - reportedAt)
  const reset = resetsAt === undefined ? [] : [`resets ${formatMoment(resetsAt, now)}`]
  return [`${percentOf(meter)} used`, ...reset, age === 'now' ? 'reported just now' : `reported ${age} ago`].join(', ')
}

function Bar({ meter: { usedPercent } }: { meter: Meter }) {
  return (
    <span className="meter" data-high={usedPercent >= NEARLY_USED_PERCENT}>
      <span style={{ width: `${Math.max(0, Math.min(100, usedPercent))}%` }} />
    </span>
  )
}

/** Each window of one account, in full. */
export function MeterList({ windows }: { windows: Meter[] }) {
  const now = useAtomValue(minuteAtom)
  return windows.map((meter) => (
    <p key={meter.window} className="row small">
      <span className="meter-window">{describeWindow(meter.window)}</span>
      <Bar meter={meter} />
      <span className="grow muted">{describeMeter(meter, now)}</span>
    </p>
  ))
}

/** For each account, the window that holds it back most. */
export function SidebarMeters() {
  const now = useAtomValue(minuteAtom)
  const accounts = useAtomValue(meteredAccountsAtom)
  const setScreen = useSetAtom(screenAtom)
  if (accounts.length === 0) return null
  return (
    <section className="sidebar-meters" aria-label="Limits">
      {accounts.map(({ name, windows }) => {
        const tightest = tightestOf(windows)
        if (!tightest) return null
        const until = isUsedUp(tightest) ? tightest.resetsAt : undefined
        return (
          <button
            key={name}
            type="button"
            className="row muted small"
            title={windows.map((meter) => `${describeWindow(meter.window)}: ${describeMeter(meter, now)}`).join('\n')}
            onClick={() => setScreen({ name: 'usage' })}
          >
            <span className="grow ellipsis">{name}</span>
            <span>{until === undefined ? percentOf(tightest) : `until ${formatMoment(until, now)}`}</span>
            <Bar meter={tightest} />
          </button>
        )
      })}
    </section>
  )
}
