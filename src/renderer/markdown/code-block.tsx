// biome-ignore-all lint/suspicious/noArrayIndexKey: lines and spans are known by their place alone
import { memo } from 'react'
import { type Span, useHighlight } from '../highlight/highlight.ts'
import { CopyButton } from '../ui/copy-button.tsx'

const Line = memo(function Line({ text, spans }: { text: string; spans: Span[] | undefined }) {
  if (spans?.map((span) => span.text).join('') !== text) return `${text}\n`
  return (
    <>
      {spans.map(({ text, color }, index) => (
        <span key={index} style={{ color }}>
          {text}
        </span>
      ))}
      {'\n'}
    </>
  )
})

export function CodeBlock({ code, language }: { code: string; language?: string }) {
  const colours = useHighlight(code, language)
  return (
    <div className="code-block">
      <pre>
        <code>
          {code.split('\n').map((text, index) => (
            <Line key={index} text={text} spans={colours[index]} />
          ))}
        </code>
      </pre>
      <CopyButton text={code} label="Copy code" />
    </div>
  )
}
