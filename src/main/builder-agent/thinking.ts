import type { Piece } from '../host/agents/builder/endpoint.ts'

const OPEN = '<think>'
const CLOSE = '</think>'

/** Some servers leave a model's reasoning in its text, in tags. An artifact that it drafts there must not be run. */
export function createThinkingSplitter() {
  let state: 'start' | 'thought' | 'text' = 'start'
  let held = ''

  function take(length: number): Piece[] {
    const text = held.slice(0, length)
    held = held.slice(length)
    return text ? [{ kind: state === 'thought' ? 'thought' : 'text', text }] : []
  }

  return {
    push(text: string): Piece[] {
      held += text
      if (state === 'start') {
        held = held.trimStart()
        if (held.length < OPEN.length && OPEN.startsWith(held)) return []
        state = held.startsWith(OPEN) ? 'thought' : 'text'
        if (state === 'thought') held = held.slice(OPEN.length)
      }
      if (state === 'text') return take(held.length)
      const end = held.indexOf(CLOSE)
      if (end === -1) {
        const last = held.lastIndexOf('<')
        return take(last !== -1 && CLOSE.startsWith(held.slice(last)) ? last : held.length)
      }
      const thought = take(end)
      const rest = held.slice(CLOSE.length)
      held = ''
      state = 'start'
      return [...thought, ...this.push(rest)]
    },

    end: () => take(held.length),
  }
}
