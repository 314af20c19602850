import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { fold, matchesIn } from '#core/search/match.ts'

const found = (text, typed) => [...matchesIn(text, fold(typed))].map((span) => text.slice(...span))

test.each([
  ['Round the TOTAL, total', 'Total', ['TOTAL', 'total']],
  ['Привет, МИР', 'мир', ['МИР']],
  ['ΟΔΟΣ, οδος, οδοσήμανση', 'ΟΔΟΣ', ['ΟΔΟΣ', 'οδος', 'οδοσ']],
  ['Die Straße, die STRASSE, die STRAẞE', 'strasse', ['Straße', 'STRASSE', 'STRAẞE']],
  ['İSTANBUL ve Isparta', 'istanbul ve ısparta', ['İSTANBUL ve Isparta']],
  ['cafe\u0301 and CAFÉ, not cafe', 'café', ['cafe\u0301', 'CAFÉ']],
  ['cafe\u0301 and CAFE', 'cafe', ['CAFE']],
  ['x 한글'.normalize('NFD'), '글', ['글'.normalize('NFD')]],
  ['ﬁle ß 𐐀 file', 'FILE', ['ﬁle', 'file']],
  ['𐐀𐐨', '𐐨', ['𐐀', '𐐨']],
  ['合計を丸める', '丸め', ['丸め']],
  ['a.c abc (x)* [y] \\d', '.c', ['.c']],
  ['a.c abc (x)* [y] \\d', '(x)* [y] \\', ['(x)* [y] \\']],
  ['aaaaa', 'aa', ['aa', 'aa']],
  ['anything', '', []],
])('%j has %j', (text, typed, matches) => {
  expect(found(text, typed)).toEqual(matches)
})

test('every character is found by its folded form, its capital and its small letter', () => {
  const missed = []
  for (let code = 0; code < 0x1f000; code++) {
    const letter = String.fromCodePoint(code)
    if (fold(letter) === letter && letter.toUpperCase() === letter) continue
    // The first part of a folded form may be plain ASCII, which takes a short cut.
    for (const typed of [[...fold(letter)][0], letter.toUpperCase(), letter.toLowerCase()]) {
      if (found(letter, typed)[0] !== letter) missed.push(code.toString(16))
    }
  }
  expect(missed).toEqual([])
})

test('a match is marked where it is, whatever stands before it', async () => {
  const unit = fc.constantFrom(...'aZ ßİﬃé😀한\n', 'e\u0301', 'i\u0307', '\u1112\u1161\u11ab')
  await fc.assert(
    fc.asyncProperty(fc.string({ unit }), fc.string({ unit }), async (before, after) => {
      expect([...matchesIn(`${before}Quokka${after}`, 'quokka')]).toEqual([[before.length, before.length + 6]])
    }),
    { seed: 1 },
  )
})
