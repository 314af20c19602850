import { joinWords, splitWords } from '../command-words.ts'
import { fail, ok, type Result } from '../result.ts'
import { canonicalSite, siteOfAddress } from '../sandbox/sites.ts'
import type { Grant } from './rules.ts'

/** The kinds of rule that are typed as one line. */
export type TypedKind = 'command' | 'host' | 'read' | 'write'

export interface TypedRule {
  kind: TypedKind
  text: string
}

const WHATEVER_FOLLOWS = /\s+(…|\.\.\.|\*)$/

export function typedRuleOf(grant: Grant): TypedRule | undefined {
  if (grant.kind === 'command') {
    // In `chmod +x *` the star is a word of the command, and must not read as “whatever follows”.
    const words = joinWords(grant.prefix).replace(WHATEVER_FOLLOWS, ' "$1"')
    return { kind: 'command', text: grant.wide ? `${words} …` : words }
  }
  if (grant.kind === 'web' && grant.site !== null) return { kind: 'host', text: grant.site }
  return grant.kind === 'path' ? { kind: grant.access, text: grant.path } : undefined
}

function readCommand(text: string): Result<Grant> {
  const words = splitWords(text.replace(WHATEVER_FOLLOWS, ''))
  if (!words.ok) return fail('A rule names the start of one command, with its quotes closed and no “|”, “&&” or “>”.')
  return ok({ kind: 'command', prefix: words.value, ...(WHATEVER_FOLLOWS.test(text) && { wide: true }) })
}

function readHost(text: string): Result<Grant> {
  const site = siteOfAddress(text.includes('://') ? text : `https://${text}`)
  return site
    ? ok({ kind: 'web', site: canonicalSite(site) })
    : fail('A host looks like “example.com” or “localhost:5432”.')
}

export function readTypedRule({ kind, text: typed }: TypedRule, home: string): Result<Grant> {
  const text = typed.trim()
  if (text === '') return fail('Type what the rule allows.')
  if (kind === 'command') return readCommand(text)
  if (kind === 'host') return readHost(text)
  const path = text.replace(/^~(?=\/|$)/, () => home).replace(/(?<=.)\/+$/, '')
  return ok({ kind: 'path', access: kind, path })
}
