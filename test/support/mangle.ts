import * as fc from 'fast-check'

/** Every place in a value where another could be put. */
function slotsOf(value) {
  if (typeof value !== 'object' || value === null) return []
  return Object.keys(value).flatMap((key) => [[value, key], ...slotsOf(value[key])])
}

function mangle(lines, { how, line, place, value }) {
  const at = line % lines.length
  if (how === 'cut') return lines.with(at, lines[at].slice(0, place % (lines[at].length + 1)))
  if (how === 'drop') return lines.with(at, '{}')
  if (how === 'repeat') return lines.toSpliced(place % lines.length, 0, lines[at])
  if (!isJson(lines[at])) return lines
  const message = JSON.parse(lines[at])
  const slots = slotsOf(message)
  const [holder, key] = slots[place % slots.length] ?? [{}, '']
  holder[key] = value
  return lines.with(at, JSON.stringify(message))
}

function isJson(line) {
  try {
    return JSON.parse(line) !== undefined
  } catch {
    return false
  }
}

const damage = fc.record({
  how: fc.constantFrom('cut', 'drop', 'repeat', 'replace', 'replace', 'replace', 'replace'),
  line: fc.nat(),
  place: fc.nat(),
  value: fc.option(fc.jsonValue({ maxDepth: 2 }), { nil: undefined }),
})

/** Any of these runs of JSON lines, with lines cut, dropped, repeated and given other values. */
export const mangledRuns = (runs) =>
  fc
    .tuple(fc.constantFrom(...runs), fc.array(damage, { minLength: 10, maxLength: 60, size: 'max' }))
    .map(([lines, damages]) => damages.reduce(mangle, lines))
