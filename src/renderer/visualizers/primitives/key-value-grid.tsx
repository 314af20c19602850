import './primitives.css'
import { Fragment, type ReactNode } from 'react'
import { LongText } from '../../ui/long-text.tsx'

/** A longer value gets a box of its own that scrolls. */
const INLINE_CHARS = 600

export interface KeyValueGridProps {
  rows: readonly { label: string; value: ReactNode }[]
}

/** Named values in two columns. A row without a value is left out. */
export function KeyValueGrid({ rows }: KeyValueGridProps) {
  const shown = rows.filter(({ value }) => value !== undefined && value !== null && value !== false)
  if (shown.length === 0) return null
  return (
    <dl className="key-values">
      {shown.map(({ label, value }, index) => (
        <Fragment key={index}>
          <dt className="muted small">{label}</dt>
          <dd className="mono">
            {typeof value === 'string' && value.length > INLINE_CHARS ? <LongText label={label} text={value} /> : value}
          </dd>
        </Fragment>
      ))}
    </dl>
  )
}
