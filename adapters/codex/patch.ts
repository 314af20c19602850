import type { FileChange } from '#core/transcript/tools.ts'

/** Codex allows spaces around a header, so this does too: a file that it would touch must never be missed. */
const FILE_HEADER = /^\p{White_Space}*\*\*\* (Add|Update|Delete) File: (.*\P{White_Space})/su
const MOVE_HEADER = /^\p{White_Space}*\*\*\* Move to: (.*\P{White_Space})/su
const ABSOLUTE = /^(?:[A-Za-z]:)?[\\/]/

interface Section {
  change: FileChange['change']
  path: string
  movedTo?: string
  /** The lines of each hunk, with their signs. */
  hunks: string[][]
}

function sectionsOf(patch: string, locate: (path: string) => string): Section[] {
  const sections: Section[] = []
  for (const line of patch.split(/\r?\n/)) {
    const [, verb, path] = FILE_HEADER.exec(line) ?? []
    const destination = MOVE_HEADER.exec(line)?.[1]
    const section = sections.at(-1)
    if (path !== undefined) {
      sections.push({ change: changeOf(verb), path: locate(path), hunks: [[]] })
    } else if (section && destination !== undefined) {
      // One that is out of place still counts, as a file of its own.
      if (section.change === 'update' && section.movedTo === undefined) section.movedTo = locate(destination)
      else sections.push({ change: 'update', path: locate(destination), hunks: [[]] })
    } else if (line.startsWith('@@')) {
      section?.hunks.push([])
    } else if (/^(?:[ +-]|$)/.test(line)) {
      section?.hunks.at(-1)?.push(line)
    }
  }
  return sections
}

function textWithout(sign: '+' | '-', lines: string[]): string {
  return lines
    .filter((line) => !line.startsWith(sign))
    .map((line) => `${line.slice(1)}\n`)
    .join('')
}

function changesOf({ change, path, movedTo, hunks }: Section): FileChange[] {
  if (change === 'delete') return [{ path, change }]
  if (change === 'add') {
    const added = hunks.flat().filter((line) => line.startsWith('+'))
    return [{ path, change, new_text: textWithout('-', added) }]
  }
  const file = { path, change, ...(movedTo !== undefined && { moved_to: movedTo }) }
  const edits = hunks
    .filter((lines) => lines.some((line) => /^[+-]/.test(line)))
    .map((lines) => ({ ...file, old_text: textWithout('+', lines), new_text: textWithout('-', lines) }))
  return edits.length > 0 ? edits : [file]
}

/** What a patch in Codex's own format would do. Its hunks have no line numbers, so each becomes a pair of texts. */
export function changesInPatch(patch: string, cwd: string): FileChange[] {
  const locate = (path: string) => (ABSOLUTE.test(path) ? path : `${cwd}/${path}`)
  return sectionsOf(patch, locate).flatMap(changesOf)
}

function changeOf(verb: string | undefined): 'add' | 'delete' | 'update' {
  if (verb === 'Add') return 'add'
  return verb === 'Delete' ? 'delete' : 'update'
}
