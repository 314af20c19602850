import { useDeferredValue, useMemo } from 'react'
import type { Draft } from '#core/contract/artifacts.ts'
import { Empty } from '../../ui/empty.tsx'
import { CodeBlock } from '../../visualizers/primitives/code-block.tsx'
import { DiffView } from '../../visualizers/primitives/diff/diff-view.tsx'
import { FileViewer } from '../files/file-viewer.tsx'
import { DRAFT_MARKS } from './draft-tree.tsx'
import { useFile } from './use-files.ts'

interface Props {
  session: string
  path: string
  draft: Draft | undefined
  diskVersion: string
  asDiff: boolean
}

/** One file: as the model is writing it, as a diff, or else in the viewer, as it is on the disk. */
export function FilePane({ session, path, draft, diskVersion, asDiff }: Props) {
  const { disk, unwritten } = useFile(session, path, draft, diskVersion)
  const file = disk?.ok ? disk.value : undefined
  const text = unwritten ?? file?.text
  const compared = useDeferredValue(text)
  const target = useMemo(() => ({ path }), [path])

  const isOnlyOnDisk = unwritten === undefined
  if (!asDiff && isOnlyOnDisk) return <FileViewer session={session} target={target} />
  if (asDiff && disk?.ok === false) return <Empty title="Not shown" text={disk.error} />
  if (text === undefined || (asDiff && !file)) return null
  if (text === null) return <Empty title="No such file" text={`${path} is not in the folder any more.`} />

  const header = (note: string | undefined) => (
    <>
      <span className="mono ellipsis">{path}</span>
      <span className="muted">{note}</span>
    </>
  )
  if (!asDiff) {
    const follow = draft?.state === 'streaming'
    const note = draft && DRAFT_MARKS[draft.state].label
    return <CodeBlock code={text} language={path} firstLine={1} follow={follow} header={header(note)} />
  }
  const before = unwritten === undefined ? file?.replaced : file?.text
  if (before === undefined)
    return <Empty title="Nothing to compare" text={`The last artifact did not write ${path}.`} />
  const against = unwritten === undefined ? 'against what it replaced' : 'against the disk'
  const note = before === null ? 'a new file' : against
  return <DiffView oldText={before} newText={compared} firstLine={1} language={path} header={header(note)} />
}
