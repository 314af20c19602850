import './primitives.css'
import type { CSSProperties, ReactNode } from 'react'

export interface PaneSlots {
  /** A line above the content, such as a file's name. */
  header?: ReactNode
  /** Buttons, beside the one that copies. */
  tools?: ReactNode
}

interface Props extends PaneSlots {
  className?: string
  /** The width of its line numbers. */
  digits?: number
  children: ReactNode
}

/** The frame of code, a diff or output. Without a header, its tools show only under the pointer or the focus. */
export function Pane({ header, tools, className = '', digits, children }: Props) {
  const buttons = <div className="pane-tools">{tools}</div>
  const style: CSSProperties & { '--digits'?: number } = { '--digits': digits }
  return (
    <div className={`pane ${className}`} style={style}>
      {header && (
        <div className="pane-header row small">
          <div className="grow row wrap">{header}</div>
          {buttons}
        </div>
      )}
      {children}
      {!header && buttons}
    </div>
  )
}
