import { appendFileSync, mkdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { jsonLines } from '../adapters/openhands/events.ts'
import { outlineOf } from './outline.ts'
import { startOwner } from './services.ts'

export const fixture = (name) => readFileSync(new URL(`../fixtures/history/${name}.jsonl`, import.meta.url), 'utf8')

/** A host to import into. `add` appends text or records to a file in its home. */
export async function setUp(settings = {}) {
  const owner = await startOwner(settings)
  return {
    ...owner,
    run: (...paths) => owner.importer.run(paths, new AbortController().signal),
    outline: (id) => outlineOf(owner.items(id)),
    add(name, content) {
      const file = join(owner.home, name)
      mkdirSync(dirname(file), { recursive: true })
      appendFileSync(file, Array.isArray(content) ? jsonLines(content) : content)
      return file
    },
  }
}
