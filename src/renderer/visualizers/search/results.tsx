import './search.css'
import { useMemo } from 'react'
import { count } from '#core/text.ts'
import { CopyButton } from '../../ui/copy-button.tsx'
import { LongText, ScrollBox } from '../../ui/long-text.tsx'
import { PIECE_CHARS } from '../../ui/pieces.ts'
import { FilePathChip } from '../primitives/file-path-chip.tsx'
import { Pane } from '../primitives/pane.tsx'
import type { FileHits, Hit } from './hits.ts'

/** Rows that are drawn together. */
const CHUNK_ROWS = 50

interface Row {
  file: FileHits
  hit?: Hit
}

function chunksOf(files: readonly FileHits[]): Row[][] {
  const rows = files.flatMap((file): Row[] => [{ file }, ...file.hits.map((hit) => ({ file, hit }))])
  return Array.from({ length: Math.ceil(rows.length / CHUNK_ROWS) }, (_, at) =>
    rows.slice(at * CHUNK_ROWS, (at + 1) * CHUNK_ROWS),
  )
}

function RowView({ file: { path, matches }, hit }: Row) {
  if (!hit) {
    return (
      <div className="row">
        <FilePathChip path={path} />
        {matches !== undefined && <span className="search-count muted">{count(matches, 'match', 'matches')}</span>}
      </div>
    )
  }
  return (
    <div className={hit.isContext ? 'search-hit muted' : 'search-hit'}>
      <span className="line-number">
        {hit.line !== undefined && (
          <FilePathChip path={path} range={[hit.line]}>
            {String(hit.line)}
          </FilePathChip>
        )}
      </span>
      <div className="grow">{hit.text.length > PIECE_CHARS ? <LongText label="Line" text={hit.text} /> : hit.text}</div>
    </div>
  )
}

/** Files, each with its matching lines. `text` is what copying takes. */
export function Results({ files, summary, text }: { files: readonly FileHits[]; summary: string; text: string }) {
  const chunks = useMemo(() => chunksOf(files), [files])
  return (
    <Pane
      header={<span className="muted">{summary}</span>}
      tools={<CopyButton text={text} label="Copy results" />}
      digits={4}
    >
      <ScrollBox label="Results" pieces={chunks}>
        {(rows, chunk) => (
          <div key={chunk}>
            {rows.map((row, index) => (
              <RowView key={index} {...row} />
            ))}
          </div>
        )}
      </ScrollBox>
    </Pane>
  )
}
