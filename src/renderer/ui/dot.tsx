export type Tone = 'idle' | 'working' | 'waiting' | 'ok' | 'bad'

/** Without a label it is decoration, and a word beside it must say the same. */
export function Dot({ tone, label }: { tone: Tone; label?: string }) {
  if (!label) return <span className="dot" data-tone={tone} />
  return <span className="dot" data-tone={tone} role="img" aria-label={label} title={label} />
}
