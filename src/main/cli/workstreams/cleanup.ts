import { count } from '#core/text.ts'
import { withoutScratch } from '../../host/workstreams/cleanup.ts'
import type { SpecsLocation } from '../../host/workstreams/service.ts'
import type { Connected } from '../host.ts'
import { FAILURE, plain, print, printJson } from '../output.ts'
import { refuse } from '../refusal.ts'

export async function cleanup({ client }: Connected, place: SpecsLocation, json: boolean): Promise<number> {
  const cleaned = await client.call('cleanUpSpecs', place)
  if (!cleaned.ok) return refuse(cleaned.error, json)
  const { removed, kept } = withoutScratch(cleaned.value)
  const lines = [
    ...kept.map(({ id, worktree, reason }) => `Kept ${id} in ${worktree}. ${reason}`),
    ...removed.flatMap(({ id, ignoredFiles }) =>
      ignoredFiles ? `The ignored files of ${id} are in ${ignoredFiles}.` : [],
    ),
    `Removed ${count(removed.length, 'worktree')}.`,
  ]
  await (json ? printJson(cleaned.value) : print(lines.map((line) => `${plain(line)}\n`).join('')))
  return kept.length > 0 ? FAILURE : 0
}
