// biome-ignore-all lint/suspicious/noControlCharactersInRegex: they are what this file is about

/** More than it takes to set every colour and weight, so older sequences no longer matter. */
const STYLES_IN_EFFECT = 16
const STYLE_CHARS = 67

const STYLE = /\x1b\[[\d;]{0,64}m/g
const RESET = /^\x1b\[0*[;m]/
/** Every escape sequence but a style: strings such as OSC, which end with their line at the latest, CSI, and the rest. */
const OTHER_ESCAPE =
  /\x1b(?!\[[\d;]{0,64}m)(?:[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)?|\[[0-?]*[ -/]*[@-~]?|[ -/]*[0-~]?)/g
const CONTROL = /[\x00-\x08\x0b\x0c\x0e-\x1a\x1c-\x1f\x7f-\x9f]/g

/** Random bytes are about two fifths undecodable. Text in an old encoding for a Latin script has far fewer such. */
const NOISE_SHARE = 0.25
const SHORTEST_NOISE = 64

/** Binary output as a hex viewer shows it. Its chance letters, of every script, would each have a font searched for. */
export function withoutNoise(text: string): string {
  const undecodable = text.length - text.replaceAll('\ufffd', '').length
  const isNoise = text.length >= SHORTEST_NOISE && undecodable > NOISE_SHARE * text.length
  return isNoise ? text.replace(/\P{ASCII}/gu, '.') : text
}

export const withoutStyles = (text: string): string => text.replace(STYLE, '')

/** The style sequences that still hold at a place in a settled text. */
function stylesAt(text: string, at: number): string {
  const styles: string[] = []
  for (let end = at; end > 0 && styles.length < STYLES_IN_EFFECT; ) {
    end = text.lastIndexOf('\x1b', end - 1)
    if (end < 0) break
    const style = text.slice(end, text.indexOf('m', end) + 1)
    styles.unshift(style)
    if (RESET.test(style)) break
  }
  return styles.join('')
}

/** The nearest place at or before `at` that is not inside a style sequence. */
function outsideStyle(text: string, at: number): number {
  const open = /\x1b[^m\x1b]*$/.exec(text.slice(Math.max(0, at - STYLE_CHARS), at))
  return at - (open?.[0].length ?? 0)
}

/** A settled text cut at about these places, the first of which is 0. Each part starts with the styles that hold there. */
export function cutStyled(text: string, places: readonly number[]): string[] {
  const starts = places.map((at) => outsideStyle(text, at))
  let styles = ''
  return starts.map((start, index) => {
    const own = text.slice(start, starts[index + 1])
    const part = styles + own
    if (own.includes('\x1b')) styles = stylesAt(part, part.length)
    return part
  })
}

/** What a line was last rewritten to. A carriage return with nothing after it has not erased anything yet. */
function lastVersion(line: string): string {
  let start = line.length
  for (let end = start; start > 0; end = start - 1) {
    start = end === 0 ? 0 : line.lastIndexOf('\r', end - 1) + 1
    if (withoutStyles(line.slice(start, end)) !== '') break
  }
  return stylesAt(line, start) + line.slice(start).replaceAll('\r', '')
}

/** A program's output as it would stand on a screen: text, line feeds, tabs and style sequences, and nothing else. */
export function settle(output: string): string {
  const text = output.replace(OTHER_ESCAPE, '').replace(CONTROL, '').replaceAll('\r\n', '\n')
  const parts: string[] = []
  let done = 0
  for (let at = text.indexOf('\r'); at >= 0; at = text.indexOf('\r', done)) {
    const start = text.lastIndexOf('\n', at) + 1
    const feed = text.indexOf('\n', at)
    const end = feed < 0 ? text.length : feed
    parts.push(text.slice(done, start), lastVersion(text.slice(start, end)))
    done = end
  }
  return parts.join('') + text.slice(done)
}
