import { useCallback, useMemo } from 'react'
import type { Draft } from '#core/contract/artifacts.ts'
import { Dot, type Tone } from '../../ui/dot.tsx'
import { FileTree } from '../../ui/file-tree/file-tree.tsx'

export const DRAFT_MARKS: Record<Draft['state'], { tone: Tone; label: string }> = {
  streaming: { tone: 'working', label: 'streaming' },
  waiting: { tone: 'waiting', label: 'not written yet' },
  written: { tone: 'ok', label: 'written' },
  dropped: { tone: 'bad', label: 'not written' },
}

interface Props {
  onDisk: readonly string[] | undefined
  drafts: ReadonlyMap<string, Draft>
  shown: string | undefined
  onShow(path: string): void
}

/** The folder's files, and those that an artifact is about to add. */
export function DraftTree({ onDisk, drafts, shown, onShow }: Props) {
  // The drafts are new objects at each token, and their paths seldom change.
  const names = [...drafts.keys()].join('\0')
  const drafted = useMemo(() => names.split('\0'), [names])
  const paths = useMemo(() => [...(onDisk ?? []), ...drafted], [onDisk, drafted])
  const holdsDraft = useCallback((folder: string) => drafted.some((path) => path.startsWith(folder)), [drafted])

  function mark(path: string) {
    const state = drafts.get(path)?.state
    return state && <Dot {...DRAFT_MARKS[state]} />
  }
  return (
    <FileTree
      label="Files"
      sorted
      paths={paths}
      current={shown}
      startsOpen={holdsDraft}
      mark={mark}
      onChoose={onShow}
    />
  )
}
