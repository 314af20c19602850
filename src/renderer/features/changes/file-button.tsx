import { File, FileMinus, FileOutput, FilePlus } from 'lucide-react'
import type { ComponentProps } from 'react'
import type { ChangedFile } from '#core/changes/changes.ts'
import { LineCounts } from '../../ui/line-counts.tsx'
import { describeChange, summaryOf } from './describe.ts'

function stateOf({ before, after, renamedFrom }: ChangedFile) {
  if (renamedFrom !== undefined) return { Icon: FileOutput, state: 'renamed' }
  if (before === null) return { Icon: FilePlus, state: 'new' }
  return after === null ? { Icon: FileMinus, state: 'deleted' } : { Icon: File, state: 'changed' }
}

export function FileButton({ file, ...props }: ComponentProps<'button'> & { file: ChangedFile }) {
  const { path, renamedFrom, lines } = file
  const cut = path.lastIndexOf('/')
  const folder = path.slice(0, cut + 1)
  const oldName = renamedFrom?.startsWith(folder) ? renamedFrom.slice(folder.length) : renamedFrom
  const { Icon, state } = stateOf(file)
  const summary = summaryOf(file)
  const hasCounts = lines !== undefined && (!summary || lines.added + lines.removed > 0)
  const title = [`${path} (${state})`, ...describeChange(file)].join('\n')
  return (
    <button type="button" className="changed-file row grow" title={title} {...props}>
      <Icon className="muted" />
      <span className="ellipsis grow">
        {path.slice(cut + 1)}{' '}
        <span className="muted small">
          {oldName !== undefined && `← ${oldName} `}
          {folder.slice(0, -1)}
        </span>
      </span>
      <span className="visually-hidden">{state}</span>
      {summary && <span className="small muted">{summary}</span>}
      {hasCounts && (
        <span className="small">
          <LineCounts {...lines} />
        </span>
      )}
    </button>
  )
}
