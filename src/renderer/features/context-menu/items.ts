import { getDefaultStore } from 'jotai'
import { messageOf } from '#core/result.ts'
import { MAX_SEARCH_CHARS } from '#core/search/query.ts'
import { shownSessionAtom } from '../../state/app.ts'
import { canOpenInEditor, openInEditor, openInViewer } from '../../state/files.ts'
import { sessionsAtom } from '../../state/sessions.ts'
import { relativeTo } from '../../ui/format.ts'
import { showError } from '../../ui/toast.tsx'
import { addToDraft } from '../composer/attach.ts'
import { mentionOf } from '../composer/mention.ts'
import { openSearch } from '../search/atoms.ts'

export interface MenuItem {
  name: string
  run(): void
}

const store = getDefaultStore()

const sayClipboardFailed = (error: unknown) => showError(`The clipboard could not be used: ${messageOf(error)}`)

const copy = (text: string) => () => void navigator.clipboard.writeText(text).catch(sayClipboardFailed)

/** The session that a part of the page belongs to. If its composer is on screen, `write` adds to the message there. */
function sessionAt(element: Element) {
  const id = element.closest<HTMLElement>('[data-session]')?.dataset.session ?? store.get(shownSessionAtom) ?? ''
  const composer = document
    .getElementById(`pane-${id}`)
    ?.querySelector<HTMLElement>('.composer textarea:not([readonly])')
  function write(text: string, separator?: string): void {
    addToDraft(id, text, separator)
    composer?.focus()
  }
  return { session: store.get(sessionsAtom).get(id), write: composer ? write : undefined }
}

const offered = (items: (MenuItem | false | undefined)[]): MenuItem[] =>
  items.filter((item) => typeof item === 'object')

/** Any element with `data-file` stands for that file, or that folder if it ends in a slash. */
function fileItems(element: Element): MenuItem[] {
  const { file, line } = element.closest<HTMLElement>('[data-file]')?.dataset ?? {}
  const { session, write } = sessionAt(element)
  if (file === undefined || !session) return []
  const { id, folder } = session
  const path = relativeTo(folder, file)
  const isAbsolute = /^(?:[\\/]|[A-Za-z]:)/.test(path)
  const reference = { path, line: Number(line) || undefined }
  return offered([
    !path.endsWith('/') && { name: 'Open', run: () => openInViewer(id, reference) },
    canOpenInEditor(id) && { name: 'Open in your editor', run: () => openInEditor(id, reference) },
    write && { name: 'Mention in the message', run: () => write(mentionOf(path)) },
    { name: 'Copy the path', run: copy(path) },
    !isAbsolute && { name: 'Copy the full path', run: copy(`${folder}/${path}`) },
  ])
}

function textItems(element: Element, text: string): MenuItem[] {
  const { write } = sessionAt(element)
  const quote = `${text.trimEnd().replace(/^/gm, '> ')}\n\n`
  const isSearchable = text.length <= MAX_SEARCH_CHARS && !text.trim().includes('\n')
  return offered([
    write && { name: 'Quote in the message', run: () => write(quote, '\n\n') },
    isSearchable && { name: 'Search every session', run: () => openSearch(text.trim()) },
  ])
}

/** As the keys would: a field that handles the event itself, such as a terminal or the composer, gets it. */
async function pasteInto(field: HTMLElement): Promise<void> {
  const text = await navigator.clipboard.readText()
  const clipboardData = new DataTransfer()
  clipboardData.setData('text/plain', text)
  const isUnhandled = field.dispatchEvent(
    new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }),
  )
  if (isUnhandled && document.activeElement === field) document.execCommand('insertText', false, text)
}

/** The field that a click is in. A terminal's lies beside its screen. */
function fieldAt(element: Element): HTMLElement | null {
  const own = element.closest<HTMLElement>('textarea, input:not([type=checkbox], [type=radio]), [contenteditable=true]')
  return own ?? element.closest('.xterm')?.querySelector('textarea') ?? null
}

function fieldItems(field: HTMLElement, selected: string): MenuItem[] {
  const isTerminal = field.closest('.xterm') !== null
  const isWritable = !field.matches('[readonly], [aria-readonly=true]')
  const inField = (act: () => unknown) => () => {
    field.focus()
    act()
  }
  return offered([
    selected !== '' && isWritable && !isTerminal && { name: 'Cut', run: inField(() => document.execCommand('cut')) },
    selected !== '' && { name: 'Copy', run: inField(() => document.execCommand('copy')) },
    isWritable && { name: 'Paste', run: inField(() => pasteInto(field).catch(sayClipboardFailed)) },
  ])
}

/** What a context menu offers at an element, in groups. */
export function menuGroupsAt(element: Element): MenuItem[][] {
  const selection = document.getSelection()
  const selected = selection?.toString() ?? ''
  const field = fieldAt(element)
  if (field) {
    const isOutput = selected.trim() !== '' && field.closest('.xterm, .cm-editor') !== null
    return [fieldItems(field, selected), isOutput ? textItems(element, selected) : []].filter(
      ({ length }) => length > 0,
    )
  }
  const isInSelection = selected.trim() !== '' && selection?.containsNode(element, true)
  const forText = isInSelection ? [{ name: 'Copy', run: copy(selected) }, ...textItems(element, selected)] : []
  return [fileItems(element), forText].filter(({ length }) => length > 0)
}
