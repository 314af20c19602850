import { useMemo } from 'react'
import type { ObservationOf } from '../events.ts'
import { Images } from '../parts/images.tsx'
import { imagesOf, useText } from '../parts/outcome.tsx'
import { CodeBlock } from '../primitives/code-block.tsx'
import { describeRange, FilePathChip } from '../primitives/file-path-chip.tsx'
import { OutputPane } from '../primitives/output-pane.tsx'
import { readNumbered } from './numbered-text.ts'
import { OpenFile } from './open-file.tsx'

interface Props {
  path: string
  range: readonly number[] | null | undefined
  named: boolean
  result: ObservationOf<'FileEditorObservation' | 'StrReplaceEditorObservation'> | undefined
}

/** What was read of a file. */
export function FileView({ path, range: asked, named, result }: Props) {
  const text = useText(result)
  const listing = useMemo(() => readNumbered(text), [text])
  const shown = listing ? [listing.firstLine, listing.lastLine] : asked
  const range = asked?.length ? shown : undefined
  if (!text) {
    return (
      <>
        <div>
          <FilePathChip path={path} range={range} />
        </div>
        <Images urls={imagesOf(result?.content)} />
      </>
    )
  }
  const header = named ? (
    <FilePathChip path={path} range={range} />
  ) : (
    range && <span className="muted">Lines {describeRange(range)}</span>
  )
  return (
    <>
      <CodeBlock
        label="File"
        code={listing?.code ?? text}
        firstLine={listing?.firstLine}
        language={path}
        header={header}
        tools={!named && <OpenFile path={path} line={range?.[0]} />}
      />
      {listing?.rest && <OutputPane label="Rest of the result" output={listing.rest} />}
      <Images urls={imagesOf(result?.content)} />
    </>
  )
}
