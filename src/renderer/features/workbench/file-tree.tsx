import { ChevronDown, ChevronRight, File } from 'lucide-react'
import { useEffect, useMemo, useRef, useState } from 'react'
import type { Draft } from '#core/contract/artifacts.ts'
import type { Result } from '#core/result.ts'
import { Dot, type Tone } from '../../ui/dot.tsx'
import { type TreeNode, treeOf } from './tree.ts'

export const DRAFT_MARKS: Record<Draft['state'], { tone: Tone; label: string }> = {
  streaming: { tone: 'working', label: 'streaming' },
  waiting: { tone: 'waiting', label: 'not written yet' },
  written: { tone: 'ok', label: 'written' },
  dropped: { tone: 'bad', label: 'not written' },
}

interface Listing {
  paths: string[]
  more: boolean
}

const NO_FILES: Listing = { paths: [], more: false }

interface Shared {
  drafts: ReadonlyMap<string, Draft>
  shown: string | undefined
  onShow(path: string): void
}

function FileRow({ node: { name, path }, drafts, shown, onShow }: Shared & { node: TreeNode }) {
  const row = useRef<HTMLButtonElement>(null)
  const current = path === shown
  const state = drafts.get(path)?.state
  useEffect(() => {
    if (current) row.current?.scrollIntoView({ block: 'nearest' })
  }, [current])
  return (
    <button ref={row} type="button" className="row" title={path} aria-current={current} onClick={() => onShow(path)}>
      <File className="muted" />
      <span className="grow ellipsis">{name}</span>
      {state && <Dot {...DRAFT_MARKS[state]} />}
    </button>
  )
}

function Folder({ node: { name, path, children = [] }, ...shared }: Shared & { node: TreeNode }) {
  const [choice, choose] = useState<boolean>()
  const open = choice ?? [shared.shown, ...shared.drafts.keys()].some((file) => file?.startsWith(path))
  return (
    <>
      <button type="button" className="row" title={path} aria-expanded={open} onClick={() => choose(!open)}>
        {open ? <ChevronDown className="muted" /> : <ChevronRight className="muted" />}
        <span className="grow ellipsis">{name}</span>
      </button>
      {open && <Level nodes={children} {...shared} />}
    </>
  )
}

function Level({ nodes, ...shared }: Shared & { nodes: TreeNode[] }) {
  return (
    <ul>
      {nodes.map((node) => (
        <li key={node.path}>
          {node.children ? <Folder node={node} {...shared} /> : <FileRow node={node} {...shared} />}
        </li>
      ))}
    </ul>
  )
}

/** The folder's files, and those that an artifact is about to add. */
export function FileTree({ listed, ...shared }: Shared & { listed: Result<Listing> | undefined }) {
  const { paths, more } = listed?.ok ? listed.value : NO_FILES
  const drafted = [...shared.drafts.keys()].join('\0')
  const nodes = useMemo(() => treeOf([...paths, ...drafted.split('\0')]), [paths, drafted])
  return (
    <nav className="file-tree" aria-label="Files">
      <Level nodes={nodes} {...shared} />
      {more && <p className="muted small">The folder has more files than are listed.</p>}
      {listed?.ok === false && (
        <p className="error small" role="alert">
          The files could not be listed. {listed.error}
        </p>
      )}
    </nav>
  )
}
