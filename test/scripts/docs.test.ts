import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { marked } from 'marked'
import { expect, test } from 'vitest'

const ROOT = join(import.meta.dirname, '../..')
const filesIn = (folder) => readdirSync(join(ROOT, folder)).map((name) => join(ROOT, folder, name))
const README = join(ROOT, 'README.md')
const PAGES = filesIn('docs').filter((file) => file.endsWith('.md'))

/** A file's anchors, as GitHub names them, and its links and pictures that stay in the repository. */
function read(file) {
  const anchors = []
  const links = []
  marked.walkTokens(marked.lexer(readFileSync(file, 'utf8')), ({ type, text, href }) => {
    if (type === 'heading') {
      const words = text.toLowerCase().replace(/[^\p{L}\p{N} _-]/gu, '')
      anchors.push(words.replaceAll(' ', '-'))
    }
    if ((type === 'link' || type === 'image') && !URL.canParse(href)) {
      const [path, anchor] = href.split('#')
      links.push({ name: `${relative(ROOT, file)}: ${href}`, target: path ? join(dirname(file), path) : file, anchor })
    }
  })
  return { anchors, links }
}

const documents = new Map([README, join(ROOT, 'CHANGELOG.md'), ...PAGES].map((file) => [file, read(file)]))
const links = [...documents.values()].flatMap((document) => document.links)
const notLinked = (files, by) => files.filter((file) => !by.some(({ target }) => target === file))

test('every link leads to a file, and to a heading of it', () => {
  const broken = links.filter(
    ({ target, anchor }) => !existsSync(target) || (anchor && !documents.get(target)?.anchors.includes(anchor)),
  )
  expect(broken.map(({ name }) => name)).toEqual([])
})

test('the README lists every page', () => {
  expect(notLinked(PAGES, documents.get(README).links)).toEqual([])
})

test('every picture is shown', () => {
  expect(notLinked(filesIn('docs/images'), links)).toEqual([])
})
