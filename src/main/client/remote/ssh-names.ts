import { glob, readFile } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { splitWords } from '#core/command-words.ts'
import { decodeLeniently } from '../../system/files/text-file.ts'

const DIRECTIVE = /^\s*(host|include)(?:\s*=\s*|\s+)(.*)$/i
const PATTERN = /[*?!]/

/** The machines that the user's ssh configuration names, with the files that it includes. Patterns name none. */
export async function readSshNames(home: string): Promise<string[]> {
  const folder = join(home, '.ssh')
  const names = new Set<string>()
  const seen = new Set<string>()

  async function read(file: string): Promise<void> {
    if (seen.has(file)) return
    seen.add(file)
    const text = await readFile(file).then(decodeLeniently, () => '')
    for (const line of text.split(/\r\n?|\n/)) {
      const [, directive, rest = ''] = DIRECTIVE.exec(line) ?? []
      const words = splitWords(rest.replace(/(^|\s)#.*/, ''))
      for (const word of words.ok ? words.value : []) {
        if (directive?.toLowerCase() === 'include') await include(word)
        else if (word !== '' && !PATTERN.test(word)) names.add(word)
      }
    }
  }

  async function include(typed: string): Promise<void> {
    const pattern = typed.replace(/^~(?=\/)/, () => home)
    const files = await Array.fromAsync(glob(pattern, { cwd: folder })).catch(() => [])
    for (const file of files.sort()) await read(resolve(folder, file))
  }

  await read(join(folder, 'config'))
  return [...names]
}
