/** OpenHands introduces a file this way. */
const INTRODUCTION = /^Here's the result of running `cat -n` on .*\n/
const NUMBER = /^ *(\d+)(?:\t|$)/

export interface Listing {
  code: string
  firstLine: number
  lastLine: number
  /** What the agent was told after the last line. */
  rest: string
}

/** The code in the output of `cat -n`, as far as its numbers run without a gap. */
export function readNumbered(text: string): Listing | undefined {
  const lines = text.replace(INTRODUCTION, '').split('\n')
  const firstLine = Number(NUMBER.exec(lines[0] ?? '')?.[1])
  const code: string[] = []
  for (const line of lines) {
    const [lead = '', number] = NUMBER.exec(line) ?? []
    if (Number(number) !== firstLine + code.length) break
    code.push(line.slice(lead.length))
  }
  // A file of bare numbers is not a listing.
  if (code.length === 0 || !lines[0]?.includes('\t')) return undefined
  const rest = lines.slice(code.length).join('\n').trimEnd()
  return { code: `${code.join('\n')}\n`, firstLine, lastLine: firstLine + code.length - 1, rest }
}
