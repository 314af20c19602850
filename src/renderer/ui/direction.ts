/** The start of a text tells its language, and a growing one is looked at again with each word. */
const SAMPLE_CHARS = 1000
const RIGHT_TO_LEFT = /[\p{sc=Hebrew}\p{sc=Arabic}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/u
/** Code, paths and names such as `cart.js` are in Latin letters whatever the sentence's language. */
const CODE = /`[^`]*`|[\w-]*(?:[./\\_:][\w-]+)+/g

/** The direction of most of a text's words. The browser goes by the first letter, which is often a file name's. */
export function directionOf(text: string): 'ltr' | 'rtl' {
  const sample = text.slice(0, SAMPLE_CHARS)
  if (!RIGHT_TO_LEFT.test(sample)) return 'ltr'
  const words = sample.replace(CODE, ' ').match(/\p{L}[\p{L}\p{M}]*/gu) ?? []
  const rightToLeft = words.filter((word) => RIGHT_TO_LEFT.test(word))
  return rightToLeft.length * 2 >= words.length ? 'rtl' : 'ltr'
}

/** For typed text, whose lines may differ in language. `auto` lets each go by its first letter, unless that misleads. */
export function directionOfLines(text: string): 'ltr' | 'rtl' | 'auto' {
  const sample = text.slice(0, SAMPLE_CHARS)
  const byFirstLetter = (line: string) => (RIGHT_TO_LEFT.test(/\p{L}/u.exec(line)?.[0] ?? '') ? 'rtl' : 'ltr')
  const misled = sample.split('\n').find((line) => directionOf(line) !== byFirstLetter(line))
  return misled === undefined ? 'auto' : directionOf(misled)
}
