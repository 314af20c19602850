import './file-tree.css'
import { ChevronDown, ChevronRight, File } from 'lucide-react'
import { type KeyboardEvent, type ReactNode, useEffect, useId, useMemo, useRef, useState } from 'react'
import { Virtualizer, type VirtualizerHandle } from 'virtua'
import { reveal } from '../reveal.tsx'
import { type TreeRow, treeRows } from './tree-rows.ts'

const ROW_PX = 26
const INDENT_PX = 12

interface Props {
  label: string
  /** With forward slashes. */
  paths: readonly string[]
  /** The file that is shown beside the tree. */
  current: string | undefined
  /** Folders first, then by name. Otherwise the paths keep their order. */
  sorted?: boolean
  /** Whether a folder is open before the user has touched it. The current file's always is. Must keep its identity. */
  startsOpen?(folder: string): boolean
  /** Drawn at the end of a file's row. */
  mark?(path: string): ReactNode
  onChoose(path: string): void
}

function RowIcon({ isOpen }: Pick<TreeRow, 'isOpen'>) {
  if (isOpen === undefined) return <File className="muted" />
  return isOpen ? <ChevronDown className="muted" /> : <ChevronRight className="muted" />
}

/** Any number of files in their folders. It is one tab stop, and the arrow keys move within it. */
export function FileTree({ label, paths, current, sorted = false, startsOpen, mark, onChoose }: Props) {
  const id = useId()
  const list = useRef<VirtualizerHandle>(null)
  const [choices, setChoices] = useState<ReadonlyMap<string, boolean>>(new Map())
  const [cursor, setCursor] = useState({ path: current, current })
  if (cursor.current !== current) setCursor({ path: current, current })
  // A folder stays open when the current file moves on, or rows would go from under the pointer.
  const [visited, setVisited] = useState<string[]>([])
  const currentFolder = current?.slice(0, current.lastIndexOf('/') + 1)
  const isFolderNew = currentFolder && !startsOpen?.(currentFolder) && !visited.includes(currentFolder)
  if (isFolderNew) setVisited([...visited, currentFolder])

  const rows = useMemo(() => {
    const isOpen = (folder: string) =>
      choices.get(folder) ?? (startsOpen?.(folder) === true || visited.some((each) => each.startsWith(folder)))
    return treeRows(paths, { isOpen, sorted })
  }, [paths, sorted, startsOpen, choices, visited])
  const cursorAt = rows.findIndex(({ path }) => path === cursor.path)
  const at = Math.max(0, cursorAt)
  useEffect(() => {
    if (cursorAt >= 0) list.current?.scrollToIndex(cursorAt, { align: 'nearest' })
  }, [cursor.path, cursorAt >= 0])

  function moveTo(row: TreeRow | undefined): void {
    if (row) setCursor({ path: row.path, current })
  }

  function activate(row: TreeRow): void {
    moveTo(row)
    if (row.isOpen === undefined) onChoose(row.path)
    else setChoices(new Map(choices).set(row.path, !row.isOpen))
  }

  function onKeyDown(event: KeyboardEvent): void {
    const row = rows[at]
    if (!row || event.ctrlKey || event.metaKey || event.altKey) return
    const parent = () => rows.findLast(({ level }, index) => index < at && level < row.level)
    const keys: Record<string, () => void> = {
      ArrowDown: () => moveTo(rows[at + 1]),
      ArrowUp: () => moveTo(rows[at - 1]),
      Home: () => moveTo(rows[0]),
      End: () => moveTo(rows.at(-1)),
      ArrowRight: () => (row.isOpen === false ? activate(row) : moveTo(rows[at + 1])),
      ArrowLeft: () => (row.isOpen ? activate(row) : moveTo(parent())),
      Enter: () => activate(row),
      ' ': () => activate(row),
    }
    const action = keys[event.key]
    if (!action) return
    event.preventDefault()
    action()
  }

  if (rows.length === 0) return <div className="file-tree" />
  return (
    <div
      className="file-tree"
      role="tree"
      aria-label={label}
      aria-activedescendant={`${id}-${at}`}
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      <Virtualizer ref={list} data={rows} itemSize={ROW_PX} keepMounted={[at]}>
        {(row, index) => (
          // biome-ignore lint/a11y/useFocusableInteractive lint/a11y/useKeyWithClickEvents: the tree has the focus and takes the keys
          <div
            key={row.path}
            id={`${id}-${index}`}
            role="treeitem"
            className="row"
            title={row.path}
            aria-level={row.level}
            aria-posinset={row.position}
            aria-setsize={row.siblings}
            aria-expanded={row.isOpen}
            aria-selected={row.path === current}
            data-cursor={index === at}
            data-file={row.path}
            style={{ height: ROW_PX, paddingLeft: row.level * INDENT_PX - INDENT_PX / 2 }}
            onClick={() => activate(row)}
          >
            <RowIcon isOpen={row.isOpen} />
            <span className="grow ellipsis">{reveal(row.name)}</span>
            {row.isOpen === undefined && mark?.(row.path)}
          </div>
        )}
      </Virtualizer>
    </div>
  )
}
