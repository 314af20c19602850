import { useMemo } from 'react'
import { textOf } from '#core/transcript/content.ts'
import type { ContentPart } from '#core/transcript/tools.ts'
import { CodeBlock } from '../primitives/code-block.tsx'
import { OutputPane } from '../primitives/output-pane.tsx'
import { Images } from './images.tsx'
import { Prose } from './prose.tsx'

/** Parsing more than this only to indent it would hold the UI thread. */
const MAX_JSON_CHARS = 1_000_000

interface Told {
  is_error: boolean
  content: ContentPart[]
}

export function imagesOf(content: readonly ContentPart[] = []): string[] {
  return content.flatMap((part) => (part.type === 'image' ? part.image_urls : []))
}

/** A result's text, joined once however often its card is drawn. */
export function useText(result: Told | undefined): string {
  const content = result?.content
  return useMemo(() => textOf(content ?? []), [content])
}

function asJson(text: string): string | undefined {
  if (text.length > MAX_JSON_CHARS || !/^\s*[[{]/.test(text)) return undefined
  try {
    const value: unknown = JSON.parse(text)
    // Indented only if nothing is lost by it, such as the last digits of a long id.
    return JSON.stringify(value) === text.trim() ? JSON.stringify(value, null, 2) : text
  } catch {
    return undefined
  }
}

/** What a tool gave back: its text and its pictures. `prose` reads the text as Markdown, unless it is an error or JSON. */
export function Outcome({ result, prose }: { result: Told | undefined; prose?: boolean }) {
  const text = useText(result)
  const json = useMemo(() => asJson(text), [text])
  const label = result?.is_error ? 'Error' : 'Result'
  function body() {
    if (json) return <CodeBlock code={json} language="json" label={label} />
    if (prose && !result?.is_error) return <Prose className="boxed" text={text} label={label} />
    return <OutputPane output={text} label={label} />
  }
  return (
    <>
      {text && body()}
      <Images urls={imagesOf(result?.content)} />
    </>
  )
}

/** The same, for tools whose success says nothing that their card does not. */
export function Failure({ result }: { result: Told | undefined }) {
  return result?.is_error ? <Outcome result={result} /> : null
}

/** What a step has printed so far, until its result is there. */
export function LiveTail({ progress }: { progress: string | undefined }) {
  return progress ? <OutputPane output={progress} live /> : null
}
