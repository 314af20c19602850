import { useId } from 'react'
import type { BatchView } from '#core/workstreams/view.ts'
import { Card } from './card.tsx'
import { CARD, GAP, layOut } from './layout.ts'

/** Cards joined by arrows from what is needed to what needs it, then the cards that stand alone. */
export function Graph({ batch }: { batch: BatchView }) {
  const arrow = useId()
  const { width, height, corners, edges } = layOut(batch.workstreams)
  const linked = batch.workstreams.filter(({ id }) => corners.has(id))
  const alone = batch.workstreams.filter(({ id }) => !corners.has(id))
  return (
    <div>
      {linked.length > 0 && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a wide graph scrolls by keyboard
        <fieldset className="graph" aria-label="Dependencies" tabIndex={0}>
          <div style={{ width, height }}>
            <svg width={width} height={height} aria-hidden>
              <marker id={arrow} viewBox="0 0 6 8" refX="6" refY="4" markerWidth="5" markerHeight="7">
                <path d="M1 1 5 4 1 7" />
              </marker>
              {edges.map(({ from, to, path }) => (
                <path key={`${from}/${to}`} className="edge" d={path} markerEnd={`url(#${arrow})`} />
              ))}
            </svg>
            {linked.map((work) => {
              const { x: left, y: top } = corners.get(work.id) ?? {}
              return (
                <Card key={work.id} batch={batch} work={work} style={{ ...CARD, position: 'absolute', left, top }} />
              )
            })}
          </div>
        </fieldset>
      )}
      <div className="row wrap" style={{ columnGap: GAP.x, rowGap: GAP.y }}>
        {alone.map((work) => (
          <Card key={work.id} batch={batch} work={work} style={CARD} />
        ))}
      </div>
    </div>
  )
}
