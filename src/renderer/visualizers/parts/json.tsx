import { useMemo } from 'react'
import { CodeBlock } from '../primitives/code-block.tsx'

export function Json({ value, label }: { value: unknown; label: string }) {
  const code = useMemo(() => JSON.stringify(value, null, 2) ?? '', [value])
  return <CodeBlock code={code} language="json" label={label} />
}
