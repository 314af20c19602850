import { type Extension, type Range, StateEffect, StateField } from '@codemirror/state'
import { Decoration, type DecorationSet, EditorView, ViewPlugin, type ViewUpdate } from '@codemirror/view'
import { highlightInTurn, type Span } from '../../ui/highlight/highlight.ts'

/** What is read above the view, to learn whether that starts inside a comment or a string. */
const LEAD_LINES = 200
/** A view with more in it is of a minified file, and stays plain. */
const MAX_CHARS = 100_000

const setColours = StateEffect.define<DecorationSet>()

/** Old colours move with the text until the new ones have come. */
const colours = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (old, { effects, changes }) => effects.find((effect) => effect.is(setColours))?.value ?? old.map(changes),
  provide: (field) => EditorView.decorations.from(field),
})

function decorationsOf(lines: Span[][], code: string, from: number): DecorationSet {
  const ranges: Range<Decoration>[] = []
  let lineStart = from
  for (const [index, line] of code.split('\n').entries()) {
    let at = lineStart
    for (const { text, color } of lines[index] ?? []) {
      const mark = Decoration.mark({ attributes: { style: `color: ${color}` } })
      if (color && text) ranges.push(mark.range(at, at + text.length))
      at += text.length
    }
    lineStart += line.length + 1
  }
  return Decoration.set(ranges, true)
}

/** Colours what is in view with the grammars of the cards, so that code looks the same everywhere. */
export function coloursFor(hint: string): Extension {
  const plugin = ViewPlugin.define((view) => {
    let withdraw: (() => void) | undefined

    function ask(): void {
      withdraw?.()
      const { doc } = view.state
      const { from, to } = view.viewport
      const leadFrom = doc.line(Math.max(1, doc.lineAt(from).number - LEAD_LINES)).from
      if (to - leadFrom > MAX_CHARS) return
      const code = doc.sliceString(from, to)
      withdraw = highlightInTurn({ code, before: doc.sliceString(leadFrom, from), hint }, (lines) => {
        if (view.state.doc === doc) view.dispatch({ effects: setColours.of(decorationsOf(lines, code, from)) })
      })
    }

    ask()
    return {
      update({ docChanged, viewportChanged }: ViewUpdate) {
        if (docChanged || viewportChanged) ask()
      },
      destroy: () => withdraw?.(),
    }
  })
  return [colours, plugin]
}
