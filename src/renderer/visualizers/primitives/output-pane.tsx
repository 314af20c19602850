import { useMemo } from 'react'
import { CopyButton } from '../../ui/copy-button.tsx'
import { ScrollBox } from '../../ui/long-text.tsx'
import { piecesOf } from '../../ui/pieces.ts'
import { AnsiText } from './ansi-text.tsx'
import { Pane, type PaneSlots } from './pane.tsx'
import { cutStyled, settle, withoutStyles } from './terminal-text.ts'

export interface OutputPaneProps extends PaneSlots {
  output: string
  /** Shown unless it is 0. -1 is a time-out. */
  exitCode?: number | null
  /** More is coming: the pane stays at its end while the reader does. */
  live?: boolean
  /** What a screen reader and the copy button call it. */
  label?: string
}

/** What a program printed, of any length. Copying takes the text without its colours. */
export function OutputPane({ output, exitCode, live, label = 'Output', header, tools }: OutputPaneProps) {
  const text = useMemo(() => settle(output), [output])
  const plain = useMemo(() => withoutStyles(text), [text])
  const parts = useMemo(() => {
    const starts = piecesOf(text).map(({ at }) => at)
    return cutStyled(text, starts)
  }, [text])
  const copy = <CopyButton text={plain} label={`Copy ${label.toLowerCase()}`} />
  return (
    <Pane
      header={header}
      tools={
        <>
          {tools}
          {copy}
        </>
      }
    >
      <ScrollBox label={label} follow={live} pieces={parts}>
        {(part, index) => (
          <div key={index}>
            <AnsiText text={part} />
          </div>
        )}
      </ScrollBox>
      {exitCode ? (
        <p className="pane-footer error small">{exitCode === -1 ? 'Timed out' : `Exit code ${exitCode}`}</p>
      ) : null}
    </Pane>
  )
}
