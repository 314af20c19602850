import type { IParser } from '@xterm/headless'
import type { Palette } from '#core/contract/terminal.ts'

/** Longer than any way to write a colour. */
const MAX_COLOUR_CHARS = 32
const INDEXED = 4
const FOREGROUND = 10
const BACKGROUND = 11
const CURSOR = 12
/** The code that resets a colour is this much above the one that sets it. */
const RESET = 100

/** Stands until the window has said what its theme is. */
export const DEFAULT_PALETTE: Palette = { foreground: '#e4e6ea', background: '#131417', ansi: [] }

const osc = (text: string | number) => `\x1b]${text}\x1b\\`

/** The standard 256: the eight colours twice, a cube of six levels, and a ramp of greys. */
function standardChannels(index: number): number[] {
  if (index < 16) return [1, 2, 4].map((bit) => (index & bit ? 255 : 0))
  if (index < 232) {
    const levels = [36, 6, 1].map((step) => Math.floor((index - 16) / step) % 6)
    return levels.map((level) => (level === 0 ? 0 : 55 + level * 40))
  }
  const grey = 8 + (index - 232) * 10
  return [grey, grey, grey]
}

function standardColour(index: number): string {
  const channels = standardChannels(index)
  return `#${channels.map((channel) => channel.toString(16).padStart(2, '0')).join('')}`
}

const reported = (colour: string) => colour.replace(/^#(\w\w)(\w\w)(\w\w)$/, 'rgb:$1$1/$2$2/$3$3')

/** A headless xterm has no colours. This answers for it, and gives the function that repeats a program's changes. */
export function trackColours(parser: IParser, palette: () => Palette, reply: (text: string) => void): () => string {
  const changed = new Map<string, string>()

  function setOrReport(name: string, value: string, themed: string): void {
    if (value === '?') reply(osc(`${name};${reported(changed.get(name) ?? themed)}`))
    else if (value.length <= MAX_COLOUR_CHARS && /^(#|rgb:)[\da-f/]+$/i.test(value)) changed.set(name, value)
  }

  function on(code: number, handle: (fields: string[]) => void): void {
    parser.registerOscHandler(code, (data) => {
      handle(data.split(';'))
      return true
    })
  }

  on(INDEXED, (fields) => {
    for (let at = 0; at + 1 < fields.length; at += 2) {
      const index = Number(fields[at])
      if (!Number.isInteger(index) || index < 0 || index > 255) continue
      setOrReport(`${INDEXED};${index}`, fields[at + 1] ?? '', palette().ansi[index] ?? standardColour(index))
    }
  })
  on(RESET + INDEXED, (fields) => {
    for (const name of changed.keys()) {
      const [, index] = name.split(';')
      if (index && (fields[0] === '' || fields.includes(index))) changed.delete(name)
    }
  })
  for (const code of [FOREGROUND, BACKGROUND, CURSOR]) {
    on(code, (fields) => {
      // Further fields are for the codes that follow.
      for (const [offset, value] of fields.slice(0, CURSOR - code + 1).entries()) {
        setOrReport(`${code + offset}`, value, palette()[code + offset === BACKGROUND ? 'background' : 'foreground'])
      }
    })
    on(RESET + code, () => changed.delete(`${code}`))
  }

  const resets = [INDEXED, FOREGROUND, BACKGROUND, CURSOR].map((code) => osc(RESET + code)).join('')
  return () => resets + [...changed].map(([name, value]) => osc(`${name};${value}`)).join('')
}
