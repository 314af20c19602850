import type { Anchor, Page } from '#core/contract/contract.ts'
import type { Result } from '#core/result.ts'
import { createSignal } from '#core/signal.ts'

/** Rows kept on each side of the one in view. The slack above it keeps trimming from happening at every step. */
const KEPT_ROWS = 300
const SLACK_ROWS = 200

export interface RowSource<Row, Id> {
  load(anchor: Anchor<Id>): Promise<Result<Page<Row>>>
  idOf(row: Row): Id
  /** The page that starts with this row, or with whatever has taken its place. */
  from(row: Row): Anchor<Id>
}

export interface WindowState<Row> extends Page<Row> {
  loaded: boolean
  /** Counts the jumps, after which the rows have nothing to do with those before. */
  jumps: number
  error?: string
}

export interface RowWindow<Row, Id> {
  get(): WindowState<Row>
  subscribe(listener: () => void): () => void
  /** Whether the reader is at the end, and stays there as rows are added. */
  isFollowing(): boolean
  setFollowing(following: boolean): void
  /** Loads the first page: the newest, or where the reader left off. */
  open(): void
  jump(to: Anchor<Id>): void
  /** Where the reader is, unless that is the end. */
  bookmark(): Anchor<Id> | undefined
  loadOlder(): void
  loadNewer(): void
  /** Rows were added at the end, and no others have changed. */
  grow(): void
  /** The list has changed in ways that are not known. */
  refresh(): void
  /** Changes the rows that are held, without loading any. */
  update(change: (page: Page<Row>) => Row[]): void
  /** Lets go of rows far from the one in view, at one end at a time. */
  keepAround(id: Id): void
}

/** A contiguous stretch of a long list. Changes take turns, so that an update waits for a page that is on its way. */
export function createRowWindow<Row, Id>(source: RowSource<Row, Id>, bookmark?: Anchor<Id>): RowWindow<Row, Id> {
  const changed = createSignal()
  const queued = new Set<string>()
  let state: WindowState<Row> = { rows: [], hasOlder: false, hasNewer: false, loaded: false, jumps: 0 }
  let turn = Promise.resolve()
  let following = bookmark === undefined
  let inView: Id | undefined

  function set(changes: Partial<WindowState<Row>>): void {
    state = { ...state, error: undefined, ...changes }
    changed.emit()
  }

  /** A job that is already waiting under the same name is not queued twice. */
  function enqueue(job: () => void | Promise<void>, name?: string): void {
    if (name !== undefined && queued.has(name)) return
    if (name !== undefined) queued.add(name)
    turn = turn.then(() => {
      if (name !== undefined) queued.delete(name)
      return job()
    })
  }

  async function load(anchor: Anchor<Id>, merge: (page: Page<Row>) => Partial<WindowState<Row>>): Promise<void> {
    const page = await source.load(anchor)
    set(page.ok ? { ...merge(page.value), loaded: true } : { error: page.error })
  }

  const isSame = (row: Row, other?: Row) => other !== undefined && source.idOf(row) === source.idOf(other)

  function jump(to: Anchor<Id>): void {
    enqueue(() => load(to, (page) => ({ ...page, jumps: state.jumps + 1 })), JSON.stringify(to))
  }

  /** Reads the rows again in place, for a reader who is not at the end. */
  async function reread(first: Row): Promise<void> {
    let rows: Row[] = []
    let hasNewer = true
    while (hasNewer && rows.length < state.rows.length) {
      const last = rows.at(-1)
      const start = state.hasOlder ? source.from(first) : 'start'
      const page = await source.load(last ? { after: source.idOf(last) } : start)
      if (!page.ok) return set({ error: page.error })
      rows = [...rows, ...page.value.rows]
      hasNewer = page.value.hasNewer
    }
    return rows.length > 0 ? set({ rows, hasNewer }) : load('end', (page) => page)
  }

  return {
    get: () => state,
    subscribe: changed.subscribe,
    isFollowing: () => following,
    setFollowing(next: boolean): void {
      following = next
    },

    jump,
    open: () => jump(bookmark ?? 'end'),

    bookmark(): Anchor<Id> | undefined {
      if (following) return undefined
      const row = state.rows.find((each) => source.idOf(each) === inView)
      return row ? source.from(row) : bookmark
    },

    loadOlder(): void {
      const from = state.rows[0]
      enqueue(async () => {
        if (!from || !isSame(from, state.rows[0]) || !state.hasOlder) return
        await load({ before: source.idOf(from) }, ({ rows, hasOlder }) => ({
          rows: [...rows, ...state.rows],
          hasOlder,
        }))
      }, 'older')
    },

    loadNewer(): void {
      const from = state.rows.at(-1)
      enqueue(async () => {
        if (!from || !isSame(from, state.rows.at(-1)) || !state.hasNewer) return
        await load({ after: source.idOf(from) }, ({ rows, hasNewer }) => ({ rows: [...state.rows, ...rows], hasNewer }))
      }, 'newer')
    },

    grow: () => enqueue(() => (following ? load('end', (page) => page) : set({ hasNewer: true })), 'grow'),

    refresh: () =>
      enqueue(() => {
        const [first] = state.rows
        return following || !first ? load('end', (page) => page) : reread(first)
      }, 'refresh'),

    update: (change: (page: Page<Row>) => Row[]) =>
      enqueue(() => {
        const rows = change(state)
        if (rows !== state.rows && state.loaded) set({ rows })
      }),

    keepAround: (id: Id) =>
      enqueue(() => {
        const { rows } = state
        inView = id
        const index = following ? rows.length - 1 : rows.findIndex((row) => source.idOf(row) === id)
        if (index > KEPT_ROWS + SLACK_ROWS) set({ rows: rows.slice(index - KEPT_ROWS), hasOlder: true })
        else if (index >= 0 && rows.length - index > KEPT_ROWS + SLACK_ROWS)
          set({ rows: rows.slice(0, index + KEPT_ROWS), hasNewer: true })
      }, 'trim'),
  }
}
