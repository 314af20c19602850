import { createHash } from 'node:crypto'
import { join } from 'node:path'
import { head } from '#core/text.ts'
import type { Spec } from '#core/workstreams/spec.ts'

/** All the specs go into one prompt. This leaves a model of 200,000 tokens room to read the code. */
const PROPOSAL_CHARS = 300_000

/** Dependencies are left out, so that accepting a plan outdates no review. */
export function digestOf(specs: Spec[]): string {
  const texts = specs.map(({ id, body }) => JSON.stringify([id, body])).sort()
  return createHash('sha256').update(texts.join()).digest('hex')
}

/** The specs as the planning agent gets them. Of too much text it gets the start, and where to read the rest. */
export function textsForPlanning(folder: string, specs: Spec[]): { id: string; text: string }[] {
  const fits = specs.reduce((sum, { body }) => sum + body.length, 0) <= PROPOSAL_CHARS
  return specs.map(({ id, file, body, dependsOn }) => {
    const start = fits ? body : head(body, Math.floor(PROPOSAL_CHARS / specs.length))
    const parts = [
      dependsOn.length > 0 && `Its author made it depend on: ${JSON.stringify(dependsOn)}`,
      start,
      start !== body && `It goes on in ${join(folder, file)}.`,
    ]
    return { id, text: parts.filter(Boolean).join('\n\n') }
  })
}

export const textForReview = ({ id, body }: Spec): string => `<spec id=${JSON.stringify(id)}>\n${body}\n</spec>`
