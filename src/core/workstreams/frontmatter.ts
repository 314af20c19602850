import { fail, ok, type Result } from '../result.ts'

/** The keys that change what runs, in any spelling. `adapter` is left out: many a config file in a spec has one. */
const KEY = '(verify|depends[ _-]?on|required[ _-]?capabilities)'
const KEY_LINE = new RegExp(String.raw`^[\s{"']*(${KEY}|adapter)["']?\s*:`, 'i')
/** A key as someone may type it anywhere: in a list, in bold, with `=`. */
const LOOSE_KEY = new RegExp(String.raw`^(?: {0,3}|[-*] )[*_"'\`]*${KEY}[*_"'\`]*\s*[:=：]`, 'i')
/** As only code spells it, so it cannot be the start of a sentence. */
const EXACT_KEY = /^(verify|depends[_-]?[oO]n|required[_-]?[cC]apabilities)\s*[:=：]/
/** Among the other keys of an example, a `verify` with nothing after it is a CI job of that name. */
const SETTING = /^(verify\s*[:=：]\s*\S|(depends[_-]?[oO]n|required[_-]?[cC]apabilities)\s*[:=：])/
const ANY_KEY = /^[\w-]+\s*:/
/** More lines than any frontmatter has. */
const MAX_BLOCK_LINES = 30
const BARE_KEY = new RegExp(String.raw`^\s*${KEY}\s+\S+\s*$`, 'i')

const RULE = /^(-{3,}|\+{3,})\s*(ya?ml)?$/i
const YAML_FENCE = /^(`{3,}|~{3,})\s*(ya?ml)?$/i
const FENCE = /^\s*(`{3,}|~{3,})/
/** What may stand above frontmatter: a heading, its underline, or a comment. */
const HEADER_LINE = /^\s*($|#{1,6}\s|=+\s*$|<!--.*-->\s*$)/

export interface Frontmatter {
  /** The lines before it are blank ones here, so that errors name true lines. */
  yaml: string
  /** The rest of the file, with a title that stood above the frontmatter. */
  body: string
  /** The indexes of the lines that open and close it, if there is any. */
  between?: [first: number, last: number]
  /** About prose that looks like a key. */
  warnings: string[]
}

/** Three dashes are also a rule. What follows one is prose, unless it is blank or starts with a key. */
function isProse(lines: string[]): boolean {
  const opening = lines.find((line) => !/^\s*(#|$)/.test(line))
  if (opening === undefined) return lines.some((line) => line.trim() !== '')
  const [key = '', value] = opening.split(':', 2)
  return value === undefined || !/^[\p{L}\p{N}_ -]+["']?$/u.test(key.replace(/^[\s{"']+/, '').trimEnd())
}

/** `last` is -1 for frontmatter that never ends. */
function findBlock(lines: string[]): Frontmatter['between'] {
  const top = lines.findIndex((line) => line.trim() !== '')
  let first = lines.findIndex((line) => !HEADER_LINE.test(line))
  // A title may be plain text. Before a fence, plain text introduces an example.
  if (first === top && !RULE.test(lines[top]?.trim() ?? '') && !FENCE.test(lines[top] ?? '')) {
    first = lines.findIndex((line, at) => at > top && !HEADER_LINE.test(line))
    if (FENCE.test(lines[first] ?? '')) return undefined
  }
  const opening = lines[first]?.trim() ?? ''
  const isFenced = YAML_FENCE.test(opening)
  if (!isFenced && !RULE.test(opening)) return undefined

  const closing = isFenced ? FENCE : /^(-{3,}|\+{3,}|\.\.\.)\s*$/
  const last = lines.findIndex((line, at) => at > first && closing.test(line))
  const inside = lines.slice(first + 1, last < 0 ? undefined : last)
  if (isProse(inside)) return undefined
  if (first === top && !isFenced) return [first, last]
  // Anywhere else it takes one of our keys to tell frontmatter from a rule or an example.
  const keys = inside.filter((line) => /^[^\s#-]/.test(line))
  const isOurs =
    keys.some((line) => LOOSE_KEY.test(line)) || (keys.length > 0 && keys.every((line) => KEY_LINE.test(line)))
  return isOurs && last >= 0 ? [first, last] : undefined
}

/** Refuses a key outside the frontmatter, where it would do nothing. Gives warnings about those that may be prose. */
function checkProse(lines: string[]): Result<string[]> {
  const warnings: string[] = []
  let fence: { mark: string; isConfig: boolean } | undefined
  let previous: string | undefined
  for (const [index, line] of lines.entries()) {
    const mark = FENCE.exec(line)?.[1]
    if (mark && !fence) fence = { mark, isConfig: /^[`~]+\s*(ya?ml|toml)?$/i.test(line.trimEnd()) }
    else if (mark && fence && mark.startsWith(fence.mark)) fence = undefined

    const opensBlock = previous === undefined || RULE.test(previous.trim()) || (fence && FENCE.test(previous))
    if (line.trim() !== '') previous = line
    if (fence && !(fence.isConfig && (opensBlock || SETTING.test(line)))) continue
    const strayKey = fence ? undefined : keyBetweenRules(lines, index)
    const key = strayKey ?? LOOSE_KEY.exec(line)?.[1] ?? (opensBlock && !fence ? unusualKey(line) : undefined)
    if (key === undefined) continue
    const advice = `write “${key}: …” between two lines of three dashes at the top of the file`
    if (strayKey || EXACT_KEY.test(line) || (opensBlock && !fence)) {
      const cause = /^[^:]*=/.test(line) ? 'has “=” for a colon' : 'is not in frontmatter that can be read'
      return fail(`“${key}” on line ${index + 1} ${cause}. To set it, ${advice}. If it is prose, start it with “>”.`)
    }
    if (!fence) warnings.push(`“${key}” on line ${index + 1} is read as prose. To set it, ${advice}.`)
  }
  return ok(warnings)
}

/** One of our keys in a run of keys between two rules, which was meant as frontmatter wherever it stands. */
function keyBetweenRules(lines: string[], index: number): string | undefined {
  const key = KEY_LINE.exec(lines[index] ?? '')?.[1]
  if (key === undefined) return undefined
  const isNoKey = (line: string) => !ANY_KEY.test(line)
  const above = lines.slice(Math.max(0, index - MAX_BLOCK_LINES), index).findLast(isNoKey)
  const below = lines.slice(index + 1, index + MAX_BLOCK_LINES).find(isNoKey)
  return [above, below].every((line) => RULE.test(line?.trim() ?? '')) ? key : undefined
}

/** `dependsOn base` or `adapter = codex`, which are keys only where frontmatter would start. */
function unusualKey(line: string): string | undefined {
  const key = BARE_KEY.exec(line)?.[1] ?? /^(adapter)\s*[:=]/.exec(line)?.[1]
  return key && /^[a-z]/.test(key) ? key : undefined
}

/** Separates the frontmatter from the rest. */
export function splitFrontmatter(text: string): Result<Frontmatter> {
  const lines = text.replace(/^\uFEFF+/, '').split(/\r\n?|\n/)
  const between = findBlock(lines)
  const [first = 0, last = -1] = between ?? []
  if (between && last < 0) return fail('Its frontmatter never ends. Add a line of three dashes after it.')
  const warnings = checkProse(lines.map((line, at) => (at >= first && at <= last ? '' : line)))
  if (!warnings.ok) return warnings

  const inside = between ? lines.slice(first + 1, last) : []
  const indented = inside.map((line) => line.replace(/^[\t\u00a0 ]+/, (indent) => indent.replace(/[^ ]/g, '  ')))
  const yaml = between ? '\n'.repeat(first + 1) + indented.join('\n') : ''
  const around = [lines.slice(0, first), lines.slice(last + 1)].map((part) => part.join('\n').trim())
  return ok({ yaml, body: around.filter(Boolean).join('\n\n'), between, warnings: warnings.value })
}
