import { useMemo } from 'react'
import type { FileChange } from '#core/transcript/tools.ts'
import { DiffView } from '../primitives/diff/diff-view.tsx'
import { FilePathChip } from '../primitives/file-path-chip.tsx'
import { firstChangedLine } from './first-change.ts'
import { OpenFile } from './open-file.tsx'

/** An agent may call it an addition when it writes over a file that exists, so none is called new. */
const DEEDS: Record<FileChange['change'], string | undefined> = {
  add: 'whole file',
  update: undefined,
  delete: 'deleted',
}

interface Props {
  change: FileChange
  /** Where its texts start in the file, if that is known. */
  firstLine?: number
  /** Nothing else says which file this is. */
  named: boolean
  exact?: boolean
}

/** The change to one file. */
export function ChangeView({ change: whole, firstLine, named, exact }: Props) {
  const { path, change, moved_to, diff, old_text, new_text, first_line } = whole
  // The texts of an update may be snippets. Those of a file that comes or goes are all of it.
  const start = firstLine ?? first_line ?? (change === 'update' ? undefined : 1)
  const line = useMemo(() => firstChangedLine(whole, start), [diff, old_text, new_text, start])
  const opensAtLine = line !== undefined && change === 'update' && !moved_to
  const isUnknown = !diff && typeof old_text !== 'string' && typeof new_text !== 'string'
  const header = (named || moved_to || isUnknown) && (
    <>
      <FilePathChip path={path} range={opensAtLine ? [line] : undefined} />
      {moved_to && (
        <>
          <span className="muted">moved to</span>
          <FilePathChip path={moved_to} />
        </>
      )}
      {DEEDS[change] && <span className="muted">{DEEDS[change]}</span>}
    </>
  )
  if (isUnknown) return <div className="row wrap small">{header}</div>
  return (
    <DiffView
      diff={diff}
      oldText={old_text}
      newText={new_text}
      firstLine={start}
      language={moved_to ?? path}
      exact={exact}
      header={header}
      tools={!header && change !== 'delete' && <OpenFile path={path} line={line} />}
    />
  )
}
