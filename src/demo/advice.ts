import { parseJson } from '#core/json.ts'
import type { Advice, Proposal, SpecReview } from '#core/workstreams/plan.ts'

// With no model, the demo agent plans and reviews specs by a few plain rules, and says which one it used.

/** A spec with more points than these is called too large. */
const MANY_POINTS = 12
/** Specs of fewer words that name the same file are better joined. */
const FEW_WORDS = 12

interface Given {
  id: string
  text: string
  files: string[]
}

const filesIn = (text: string) => [...new Set(text.match(/(?<=`)[\w./-]{1,200}\.[a-z]{1,5}(?=`)/g))]

function specsIn(prompt: string): Given[] {
  return [...prompt.matchAll(/^<spec id=(".*")>\n([\s\S]*?)\n<\/spec>$/gm)].map(([, id = '', text = '']) => ({
    id: String(parseJson(id)),
    text,
    files: filesIn(text),
  }))
}

function mentions({ text }: Given, other: Given): boolean {
  const title = /^#+ +(.+)/m.exec(other.text)?.[1] ?? other.id
  return [JSON.stringify(other.id), `${other.id}.md`, title].some((name) =>
    text.toLowerCase().includes(name.toLowerCase()),
  )
}

function adviceOn(specs: Given[]): Advice[] {
  return specs.flatMap((spec, at) => {
    const points = spec.text.match(/^ *(?:[-*]|\d+\.) /gm)?.length ?? 0
    const advice: Advice[] =
      points > MANY_POINTS ? [{ kind: 'split', specs: [spec.id], reason: `It lists ${points} points.` }] : []
    for (const other of specs.slice(at + 1)) {
      const shared = spec.files.filter((file) => other.files.includes(file)).join(', ')
      if (!shared) continue
      const small = [spec, other].every(({ text }) => text.split(/\s+/).length < FEW_WORDS)
      const reason = small ? `Both are short, and both name ${shared}.` : `Both name ${shared}.`
      advice.push({ kind: small ? 'join' : 'overlap', specs: [spec.id, other.id], reason })
    }
    return advice
  })
}

function propose(specs: Given[]): Proposal {
  const placed = new Map<Given, Proposal['workstreams'][number]>()
  const begun = new Set<Given>()
  function place(spec: Given): void {
    if (begun.has(spec)) return
    begun.add(spec)
    const named = specs.filter((other) => mentions(spec, other))
    for (const other of named) place(other)
    const dependsOn = named.filter((other) => placed.has(other)).map(({ id }) => id)
    const reason = dependsOn.length > 0 ? `It mentions ${dependsOn.join(', ')}.` : 'It builds on no other spec.'
    placed.set(spec, { id: spec.id, dependsOn, reason })
  }
  for (const spec of specs) place(spec)
  return { workstreams: [...placed.values()], advice: adviceOn(specs) }
}

function review({ text, files }: Given): SpecReview {
  const lines = text.split('\n').map((line) => line.replace(/^[\s>*#-]+/, '').trim())
  const openQuestions = lines.filter((line) => line.endsWith('?') || /\b(TBD|TODO)\b/.test(line))
  if (files.length === 0) openQuestions.push('Which files should change?')
  const ready = openQuestions.length === 0
  const summary = ready ? 'It names its files, and asks no question.' : 'It asks a question, or names no file.'
  return { ready, summary, openQuestions }
}

function answerTo(schema: string, specs: Given[]): Proposal | SpecReview | undefined {
  if (schema.includes('"workstreams"')) return propose(specs)
  const [spec] = specs
  return spec && schema.includes('"openQuestions"') ? review(spec) : undefined
}

/** The answer to a planning or review call, or nothing if the prompt is neither. Its last line is the answer's schema. */
export function adviceFor(prompt: string): string | undefined {
  const answer = answerTo(prompt.slice(prompt.lastIndexOf('\n')), specsIn(prompt))
  if (!answer) return undefined
  const json = JSON.stringify(answer, null, 2)
  return `I am a script, so I went by the words of the specs alone.\n\n\`\`\`json\n${json}\n\`\`\``
}
