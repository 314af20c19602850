import { count } from '#core/text.ts'
import { withoutScratch } from '../../host/workstreams/cleanup.ts'
import type { SpecsPlace } from '../../host/workstreams/service.ts'
import { FAILURE, plain, print, printJson } from '../output.ts'
import { refuse } from './checked.ts'
import type { Owner } from './owner.ts'

export async function cleanup({ call }: Owner, place: SpecsPlace, json: boolean): Promise<number> {
  const cleaned = await call('cleanup', place)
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
