import './editor.css'
import { history, historyKeymap, standardKeymap } from '@codemirror/commands'
import { search, searchKeymap } from '@codemirror/search'
import { Annotation, type ChangeSpec, Compartment, EditorState } from '@codemirror/state'
import {
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from '@codemirror/view'
import { type Ref, useEffect, useEffectEvent, useImperativeHandle, useLayoutEffect, useRef } from 'react'
import type { FileReference } from '#core/files/paths-in-text.ts'
import { coloursFor } from './editor-colours.ts'

/** Marks a change that the user did not type. */
const fromOutside = Annotation.define<true>()

/** Mod+Shift+G is the app's. F3 and Enter still go from match to match. */
const FIND_KEYS = searchKeymap.filter(({ key }) => key === 'Mod-f' || key === 'F3' || key === 'Escape')

const readOnly = new Compartment()
const undoSteps = new Compartment()

export interface EditorHandle {
  /** The line of the caret. */
  line(): number
}

interface Props {
  /** The file, and the line to go to. A new object goes there again. */
  target: FileReference
  text: string
  isReadOnly: boolean
  wantsFocus: boolean
  ref: Ref<EditorHandle>
  onFocused?(): void
  onEdit(text: string): void
}

/** Replaces only what differs, so that the caret and the view stay where they are. */
function changeBetween(old: string, next: string): ChangeSpec {
  const most = Math.min(old.length, next.length)
  let start = 0
  let end = 0
  while (start < most && old[start] === next[start]) start++
  while (end < most - start && old.at(-1 - end) === next.at(-1 - end)) end++
  return { from: start, to: old.length - end, insert: next.slice(start, next.length - end) }
}

/** One file's text in CodeMirror. It must be keyed by the file. */
export function Editor({ target, text, isReadOnly, wantsFocus, ref, onFocused, onEdit }: Props) {
  const box = useRef<HTMLDivElement>(null)
  const view = useRef<EditorView>(undefined)
  const edited = useEffectEvent(onEdit)

  useLayoutEffect(() => {
    const extensions = [
      // A lone carriage return is a character of its line, and is saved as one.
      EditorState.lineSeparator.of('\n'),
      EditorView.clipboardInputFilter.of((pasted) => pasted.replaceAll('\r\n', '\n')),
      EditorView.contentAttributes.of({ 'aria-label': `Text of ${target.path}`, tabindex: '0' }),
      EditorView.lineWrapping,
      readOnly.of([]),
      lineNumbers(),
      highlightActiveLine(),
      highlightActiveLineGutter(),
      highlightSpecialChars(),
      undoSteps.of(history()),
      search({ top: true }),
      coloursFor(target.path),
      keymap.of([...standardKeymap, ...historyKeymap, ...FIND_KEYS]),
      EditorView.updateListener.of(({ docChanged, transactions, state }) => {
        if (docChanged && !transactions.some((each) => each.annotation(fromOutside))) edited(state.doc.toString())
      }),
    ]
    const created = new EditorView({ doc: text, extensions, parent: box.current ?? undefined })
    view.current = created
    return () => created.destroy()
  }, [])

  useLayoutEffect(() => {
    const shown = view.current?.state.doc.toString()
    if (shown === undefined || shown === text) return
    // The history starts afresh. Undoing what came from the disk, and saving, would overwrite it with no warning.
    const changes = changeBetween(shown, text)
    view.current?.dispatch({ changes, annotations: fromOutside.of(true), effects: undoSteps.reconfigure([]) })
    view.current?.dispatch({ effects: undoSteps.reconfigure(history()) })
  }, [text])

  useEffect(() => {
    view.current?.dispatch({ effects: readOnly.reconfigure(EditorState.readOnly.of(isReadOnly)) })
  }, [isReadOnly])

  useEffect(() => {
    if (!view.current || target.line === undefined) return
    const { doc } = view.current.state
    const { from } = doc.line(Math.min(target.line, doc.lines))
    view.current.dispatch({ selection: { anchor: from }, effects: EditorView.scrollIntoView(from, { y: 'center' }) })
  }, [target])

  useEffect(() => {
    if (!wantsFocus) return
    view.current?.focus()
    onFocused?.()
  }, [wantsFocus, onFocused])

  useImperativeHandle(ref, () => ({
    line: () => view.current?.state.doc.lineAt(view.current.state.selection.main.head).number ?? 1,
  }))

  return <div ref={box} className="file-editor" />
}
