import './parts.css'
import { Markdown } from '../markdown/markdown.tsx'
import { CodeBlock } from '../primitives/code-block.tsx'

/** Markdown is laid out whole, so a longer text is shown as its source, which is windowed. */
const MAX_CHARS = 50_000

/** Markdown of any length. */
export function Prose({ text, label, className = '' }: { text: string; label: string; className?: string }) {
  if (text === '') return null
  if (text.length > MAX_CHARS) return <CodeBlock code={text} language="markdown" label={label} />
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
    // biome-ignore lint/a11y/useSemanticElements: no form, and a landmark for each box would bury the real ones
    <div role="group" className={`card-prose ${className}`} aria-label={label} tabIndex={0}>
      <Markdown text={text} />
    </div>
  )
}
