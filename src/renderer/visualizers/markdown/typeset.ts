import 'katex/dist/katex.min.css'
import katex from 'katex'

/** Builds a formula's elements in `target`. Without `trust`, it can name no link, image, class or style. */
export function typeset(source: string, target: HTMLElement): void {
  katex.render(source, target, {
    displayMode: true,
    trust: false,
    strict: 'ignore',
    errorColor: 'var(--bad)',
    maxSize: 20,
    maxExpand: 500,
  })
}
