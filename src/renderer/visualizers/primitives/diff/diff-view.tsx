import './diff.css'
import { atom, useAtom } from 'jotai'
import { Columns2, Rows2 } from 'lucide-react'
import { useCallback, useMemo, useState } from 'react'
import { Button } from '../../../ui/button.tsx'
import { CopyButton } from '../../../ui/copy-button.tsx'
import { LongText, ScrollBox } from '../../../ui/long-text.tsx'
import { reveal } from '../../../ui/reveal.tsx'
import { Pane, type PaneSlots } from '../pane.tsx'
import { layOut, type Unfolded } from './layout.ts'
import type { Diff, DiffSource } from './read-diff.ts'
import { Rows } from './rows.tsx'
import { useDiff } from './use-diff.ts'

export interface DiffViewProps extends PaneSlots {
  oldText?: string | null
  newText?: string | null
  /** The number that both texts start at: 1 for whole files. Without it they are snippets, and are not numbered. */
  firstLine?: number
  /** A unified diff, in place of the texts. */
  diff?: string | null
  /** A language's name, an extension or a file's path. */
  language?: string
  /** Spells out every character that cannot be seen, and lets none reorder a line. */
  exact?: boolean
}

/** One choice for every diff, so that it outlives a card that scrolls away. */
const sideBySideAtom = atom(false)

type Shared = Pick<DiffViewProps, 'header' | 'tools' | 'language' | 'exact'>

function Compared({ diff: { lines, patch }, header, tools, language, exact = false }: Shared & { diff: Diff }) {
  const [sideBySide, setSideBySide] = useAtom(sideBySideAtom)
  const [unfolded, setUnfolded] = useState<Unfolded>(new Map())
  const onUnfold = useCallback((at: number, lines: number) => setUnfolded((all) => new Map(all).set(at, lines)), [])
  const { highest, twoSided } = useMemo(
    () => ({
      highest: lines.reduce((most, line) => Math.max(most, line.old ?? 0, line.new ?? 0), 0),
      twoSided: lines.some(({ sign }) => sign === ' ' || sign === '-'),
    }),
    [lines],
  )
  const split = sideBySide && twoSided
  const chunks = useMemo(() => layOut(lines, split, unfolded), [lines, split, unfolded])

  const other = split ? 'Show unified' : 'Show side by side'
  const buttons = (
    <>
      {tools}
      {twoSided && (
        <Button look="icon" aria-label={other} title={other} onClick={() => setSideBySide(!split)}>
          {split ? <Rows2 /> : <Columns2 />}
        </Button>
      )}
      <CopyButton text={patch} label="Copy diff" />
    </>
  )
  const look = { language, split, exact, twoSided, numbered: highest > 0 }
  return (
    <Pane
      className={exact ? 'diff exact' : 'diff'}
      header={header}
      tools={buttons}
      digits={Math.max(2, String(highest).length)}
    >
      {chunks.length === 0 ? (
        <p className="diff-state muted small">No lines change.</p>
      ) : (
        <ScrollBox label="Diff" pieces={chunks}>
          {(rows, index) => <Rows key={index} rows={rows} before={chunks[index - 1]} onUnfold={onUnfold} {...look} />}
        </ScrollBox>
      )}
    </Pane>
  )
}

function Uncompared({ source, header, tools, exact }: Shared & { source: DiffSource }) {
  const texts = 'diff' in source ? { Diff: source.diff } : { Before: source.oldText, After: source.newText }
  return Object.entries(texts)
    .filter(([, text]) => text !== '')
    .map(([label, text]) => (
      <Pane
        key={label}
        className={exact ? 'exact' : ''}
        header={
          <>
            {header}
            <span className="muted">{label}, as plain text: it is too long to compare.</span>
          </>
        }
        tools={
          <>
            {tools}
            <CopyButton text={text} label="Copy all" />
          </>
        }
      >
        <LongText label={label} text={text} draw={exact ? reveal : String} />
      </Pane>
    ))
}

/** A change to one file, of any size. */
export function DiffView({ oldText, newText, firstLine, diff: patch, ...shared }: DiffViewProps) {
  const source = useMemo(
    (): DiffSource => (patch ? { diff: patch } : { oldText: oldText ?? '', newText: newText ?? '', firstLine }),
    [patch, oldText, newText, firstLine],
  )
  const diff = useDiff(source)
  if (diff === 'plain') return <Uncompared source={source} {...shared} />
  if (diff !== 'pending') return <Compared diff={diff} {...shared} />
  return (
    <Pane header={shared.header} tools={shared.tools}>
      <p className="diff-state muted small" role="status">
        Comparing…
      </p>
    </Pane>
  )
}
