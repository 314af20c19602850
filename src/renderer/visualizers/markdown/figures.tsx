import type { Tokens } from 'marked'
import { useEffect, useRef, useState, useSyncExternalStore } from 'react'
import { BoundedMap } from '#core/bounded-map.ts'
import { messageOf } from '#core/result.ts'
import { oneLine } from '#core/text.ts'
import { CopyButton } from '../../ui/copy-button.tsx'
import { CodeBlock } from '../primitives/code-block.tsx'
import type { DiagramImage } from './diagram-image.ts'

/** A longer formula or diagram stays code, since drawing it would hold up the page. */
const MAX_FIGURE_CHARS = 10_000
const PROBLEM_CHARS = 160

const DARK = matchMedia('(prefers-color-scheme: dark)')

/** A row that scrolls back into view must have its height at once, or the text would move under the reader. */
const diagrams = new BoundedMap<string, DiagramImage>(50)

function onThemeChange(listener: () => void): () => void {
  DARK.addEventListener('change', listener)
  return () => DARK.removeEventListener('change', listener)
}

/** A figure's source, until it is drawn or where it cannot be. */
function Source({ code, problem }: { code: string; problem?: string }) {
  return (
    <>
      <CodeBlock code={code} wrapLongLines={false} />
      {problem !== undefined && (
        <p className="muted small">This could not be drawn. {oneLine(problem.split('\n')[0] ?? '', PROBLEM_CHARS)}</p>
      )}
    </>
  )
}

function Formula({ source }: { source: string }) {
  const target = useRef<HTMLDivElement>(null)
  const [outcome, setOutcome] = useState<{ problem?: string }>()
  useEffect(() => {
    import('./typeset.ts')
      .then(({ typeset }) => target.current && typeset(source, target.current))
      .then(
        () => setOutcome({}),
        (error) => setOutcome({ problem: messageOf(error) }),
      )
  }, [source])
  const isDrawn = outcome !== undefined && outcome.problem === undefined
  return (
    <>
      <div ref={target} className="formula" hidden={!isDrawn} />
      {!isDrawn && <Source code={source} problem={outcome?.problem} />}
    </>
  )
}

function Diagram({ source }: { source: string }) {
  const isDark = useSyncExternalStore(onThemeChange, () => DARK.matches)
  const key = `${isDark} ${source}`
  const [image, setImage] = useState(diagrams.get(key))
  const [problem, setProblem] = useState<string>()
  useEffect(() => {
    let isWanted = true
    async function draw(): Promise<void> {
      const drawn = diagrams.get(key) ?? (await (await import('./diagram-image.ts')).drawDiagram(source, isDark))
      diagrams.set(key, drawn)
      if (isWanted) setImage(drawn)
    }
    draw().catch((error) => setProblem(messageOf(error)))
    return () => {
      isWanted = false
    }
  }, [key, source, isDark])
  if (!image) return <Source code={source} problem={problem} />
  return (
    <figure className="diagram">
      <img src={image.url} width={image.width} alt={`Diagram: ${source}`} />
      <CopyButton text={source} label="Copy the diagram’s source" />
    </figure>
  )
}

/** A code block, or the formula or diagram that it describes. One that is still being written stays code. */
export function CodeOrFigure({ token: { raw, text, lang = '' } }: { token: Tokens.Code }) {
  const [language] = lang.split(/\s/)
  const isDrawable = text.length <= MAX_FIGURE_CHARS && /(```|~~~|\$\$|\\\])$/.test(raw.trimEnd())
  if (isDrawable && language === 'math') return <Formula key={text} source={text} />
  if (isDrawable && language === 'mermaid') return <Diagram key={text} source={text} />
  return <CodeBlock code={text} language={language || undefined} wrapLongLines={false} />
}
