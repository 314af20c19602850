import { File, FileMinus, FilePlus } from 'lucide-react'
import type { ComponentProps } from 'react'
import type { ChangedFile } from '#core/changes/changes.ts'
import { LineCounts } from '../ui/line-counts.tsx'

export function FileButton({ file, ...props }: ComponentProps<'button'> & { file: ChangedFile }) {
  const { path, before, after, lines } = file
  const cut = path.lastIndexOf('/')
  const [Icon, state] =
    before === null ? [FilePlus, 'new'] : after === null ? [FileMinus, 'deleted'] : [File, 'changed']
  return (
    <button type="button" className="changed-file row grow" title={`${path} (${state})`} {...props}>
      <Icon className="muted" />
      <span className="ellipsis grow">
        {path.slice(cut + 1)} <span className="muted small">{path.slice(0, Math.max(cut, 0))}</span>
      </span>
      <span className="visually-hidden">{state}</span>
      <span className="small">{lines ? <LineCounts {...lines} /> : <span className="muted">binary</span>}</span>
    </button>
  )
}
