import type { Placement } from '#core/workstreams/plan.ts'

/** In pixels. Two columns fit beside the sidebar in a window 900 wide. */
export const CARD = { width: 264, height: 124 }
export const GAP = { x: 40, y: 16 }

interface Point {
  x: number
  y: number
}

export interface Layout {
  width: number
  height: number
  /** The top left corner of each card that has an edge. */
  corners: Map<string, Point>
  edges: { from: string; to: string; path: string }[]
}

const STEP = { x: CARD.width + GAP.x, y: CARD.height + GAP.y }

function curve(from: Point, to: Point): string {
  const middle = (from.x + to.x) / 2
  return `C${middle} ${from.y} ${middle} ${to.y} ${to.x} ${to.y}`
}

/** From the right side of one card to the left of another. Past other columns it keeps to the gap between two rows. */
function route(from: Point, to: Point): string {
  const start = { x: from.x + CARD.width, y: from.y + CARD.height / 2 }
  const end = { x: to.x, y: to.y + CARD.height / 2 }
  if (to.x - from.x === STEP.x) return `M${start.x} ${start.y}${curve(start, end)}`
  const y = Math.min(from.y, to.y) + CARD.height + GAP.y / 2
  const leave = { x: to.x - GAP.x, y }
  return `M${start.x} ${start.y}${curve(start, { x: start.x + GAP.x, y })}H${leave.x}${curve(leave, end)}`
}

/** Puts each node, given after those that it depends on, to the right of them. */
export function layOut(nodes: Placement[]): Layout {
  const needed = new Set(nodes.flatMap(({ dependsOn }) => dependsOn))
  const layout: Layout = { width: 0, height: 0, corners: new Map(), edges: [] }
  const ancestors = new Map<string, Set<string>>()
  const taken = new Set<string>()
  for (const { id, dependsOn } of nodes) {
    if (dependsOn.length === 0 && !needed.has(id)) continue
    const implied = new Set(dependsOn.flatMap((other) => [...(ancestors.get(other) ?? [])]))
    ancestors.set(id, new Set([...implied, ...dependsOn]))
    // An edge that a longer way already draws would only add clutter.
    const sources = dependsOn.flatMap((from) => {
      const at = layout.corners.get(from)
      return at && !implied.has(from) ? [{ from, ...at }] : []
    })
    const corner = {
      x: Math.max(0, ...sources.map(({ x }) => x + STEP.x)),
      y: sources.length > 0 ? Math.min(...sources.map(({ y }) => y)) : 0,
    }
    while (taken.has(`${corner.x} ${corner.y}`)) corner.y += STEP.y
    taken.add(`${corner.x} ${corner.y}`)
    layout.corners.set(id, corner)
    layout.edges.push(...sources.map((source) => ({ from: source.from, to: id, path: route(source, corner) })))
    layout.width = Math.max(layout.width, corner.x + CARD.width)
    layout.height = Math.max(layout.height, corner.y + STEP.y)
  }
  return layout
}
