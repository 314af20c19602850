import { type Random, times } from './random.ts'

const GLUE = 'the to a of and in is it that for with this on not when from so we now but then before after each'.split(
  ' ',
)
const COMMON = `file test value error state request session config result index user data type path event handler cache
  query token stream buffer message client server route schema update render parse load build check return create remove
  retry timeout queue worker module option context response record field table column branch commit merge patch layout
  window scroll input output status limit offset cursor filter source target version package import export default
  missing invalid pending failed passed async promise callback listener socket header payload account invoice order price
  locale theme panel dialog button migration fixture snapshot café naïve`.split(/\s+/)
const SYLLABLES =
  `al an ar ba be co con da de di en er ex fi for ga ic in is la le li lo ma men mi ne no or pa per pro ra
  re ri ro sa se si ta ter ti to tra un ur va ver`.split(/\s+/)
const INVENTED_WORDS = 30_000

const capital = (text: string) => text.charAt(0).toUpperCase() + text.slice(1)

export type Writer = ReturnType<typeof createWriter>

/** Prose, code and logs whose words are about as unevenly common as real ones, so that they compress and index alike. */
export function createWriter({ next, int, pick, hex }: Random) {
  const words = [...COMMON, ...times(INVENTED_WORDS, () => times(int(2, 4), () => pick(SYLLABLES)).join(''))]
  const oneOf = (...makers: (() => string)[]) => pick(makers)()

  const word = () => words[Math.floor(((words.length + 8) / 8) ** (next() ** 1.5) * 8) - 8] as string
  const name = () => word() + capital(word())
  const phrase = (least: number, most: number) =>
    times(int(least, most), () => (next() < 0.4 ? pick(GLUE) : word())).join(' ')
  const title = (least: number, most: number) => capital(phrase(least, most))
  const sentence = () => `${title(5, 14)}${next() < 0.3 ? ` \`${name()}\`` : ''}.`
  const paragraph = () => times(int(1, 4), sentence).join(' ')

  const files = times(400, () => `src/${word()}/${name()}.${pick(['ts', 'ts', 'tsx', 'js'])}`)
  const file = () => pick(files)

  const codeLine = () =>
    '  '.repeat(int(0, 3)) +
    oneOf(
      () => `const ${name()} = await ${word()}.${name()}(${word()}, ${int(0, 500)});`,
      () => `if (!${name()}) throw new Error('${phrase(3, 6)}');`,
      () => `export function ${name()}(${word()}, ${word()}) {`,
      () => `return ${word()}.map(${word()} => ${name()}(${word()}));`,
      () => `// ${phrase(4, 10)}`,
      () => '}',
    )
  const logLine = () =>
    oneOf(
      () => ` ✓ ${file()} > ${phrase(3, 8)} (${int(1, 900)} ms)`,
      () => `[${pick(['info', 'info', 'debug', 'warn'])}] ${word()}: ${phrase(4, 12)} id=${hex(8)}`,
      () => `    at ${name()} (${file()}:${int(1, 900)}:${int(1, 80)})`,
    )
  const block = () =>
    oneOf(
      paragraph,
      paragraph,
      () => `## ${title(2, 5)}\n\n${paragraph()}`,
      () => times(int(2, 5), () => `- **${word()}**: ${sentence()}`).join('\n'),
      () => ['```ts', ...times(int(4, 20), codeLine), '```'].join('\n'),
      () =>
        ['| File | Change |', '|---|---|', ...times(int(2, 5), () => `| \`${file()}\` | ${phrase(3, 7)} |`)].join('\n'),
    )

  return {
    name,
    title,
    paragraph,
    file,
    codeLine,
    logLine,
    grepLine: () => `${file()}:${int(1, 900)}:${codeLine()}`,
    markdown: (blocks: number) => times(blocks, block).join('\n\n'),
  }
}

/** At least one line, and enough to fill this many characters. */
export function linesOf(makeLine: () => string, chars: number): string[] {
  const lines: string[] = []
  let left = chars
  do {
    const line = makeLine()
    lines.push(line)
    left -= line.length + 1
  } while (left > 0)
  return lines
}
