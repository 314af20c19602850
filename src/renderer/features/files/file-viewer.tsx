import './files.css'
import { SquareArrowOutUpRight } from 'lucide-react'
import { type ReactNode, useRef, useState } from 'react'
import type { FileReference } from '#core/files/paths-in-text.ts'
import { useAction } from '../../state/actions.ts'
import { canOpenInEditor, openInEditor } from '../../state/files.ts'
import { Button } from '../../ui/button.tsx'
import { CopyButton } from '../../ui/copy-button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { Empty } from '../../ui/empty.tsx'
import { PathLabel } from '../../ui/path-label.tsx'
import { Editor, type EditorHandle } from './editor.tsx'
import { type OpenFile, useOpenFile } from './use-open-file.ts'

interface Props {
  session: string
  target: FileReference
  wantsFocus?: boolean
  /** The tab's own buttons, for the end of the bar. */
  tools?: ReactNode
  onFocused?(): void
}

function Outdated({ file: { disk, text = '', carryOver } }: { file: OpenFile }) {
  return (
    <div className="file-notice callout stack small" role="alert">
      <p>
        {disk?.ok === false ? disk.error : 'This file has changed since you began to edit it.'} Your edits are not
        saved.
      </p>
      <div className="row">
        {disk?.ok && <Button onClick={carryOver}>Apply my edits to the new version</Button>}
        <CopyButton text={text} label="Copy my text" />
      </div>
    </div>
  )
}

/** One file, to read and to make small edits in. It must be keyed by its path. */
export function FileViewer({ session, target, wantsFocus = false, tools, onFocused }: Props) {
  const { path } = target
  const file = useOpenFile(session, path)
  const { disk, text, isEdited, isOutdated } = file
  const editor = useRef<EditorHandle>(null)
  const [isDiscarding, setDiscarding] = useState(false)
  const readOnly = disk?.ok ? disk.value.readOnly : undefined
  const isGone = disk?.ok === false && disk.code === 'not-found'
  useAction('saveFile', text !== undefined && readOnly === undefined ? file.save : undefined)
  const openOutside = () => openInEditor(session, { path, line: editor.current?.line() ?? target.line })

  return (
    <div className="file-viewer">
      <div className="panel-bar row small">
        <span className="file-name row grow" title={path} data-file={path}>
          <PathLabel path={path} />
        </span>
        {isEdited && (
          <Button look="quiet" onClick={() => setDiscarding(true)}>
            Discard…
          </Button>
        )}
        {isEdited && !isOutdated && <Button onClick={file.save}>Save</Button>}
        {canOpenInEditor(session) && (
          <Button look="icon" aria-label="Open in your editor" title="Open in your editor" onClick={openOutside}>
            <SquareArrowOutUpRight />
          </Button>
        )}
        {tools}
      </div>
      {isOutdated && <Outdated file={file} />}
      {readOnly && <p className="file-notice muted small">{readOnly}</p>}
      {text !== undefined && (
        <Editor
          ref={editor}
          target={target}
          text={text}
          isReadOnly={readOnly !== undefined}
          wantsFocus={wantsFocus}
          onFocused={onFocused}
          onEdit={file.edit}
        />
      )}
      {text === undefined && disk?.ok === false && (
        <Empty title={isGone ? 'No such file' : 'Not shown here'} text={disk.error}>
          {!isGone && canOpenInEditor(session) && <Button onClick={openOutside}>Open it in your editor</Button>}
        </Empty>
      )}
      {isDiscarding && (
        <Dialog
          title="Discard your edits?"
          action="Discard"
          danger
          onSubmit={file.discard}
          onClose={() => setDiscarding(false)}
        >
          <p>What you typed in {path} and did not save will be lost. The file stays as it is.</p>
        </Dialog>
      )}
    </div>
  )
}
