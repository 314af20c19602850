import type { ReactNode } from 'react'

/** Controls, direction overrides and other characters that take no room or only look like a space. */
const HIDDEN = /((?![\n\t ])[\p{Cc}\p{Cf}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])/u

/** Text in which nothing can hide or reorder what the user is asked to approve. */
export function reveal(text: string): ReactNode[] {
  return text.split(HIDDEN).map((part, index) => {
    if (index % 2 === 0) return part
    const code = (part.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')
    return <span key={index} className="hidden-character">{`U+${code}`}</span>
  })
}
