import { fail, ok, type Result } from '#core/result.ts'
import { describeUntrusted } from '#core/trust.ts'
import type { Owner } from './owner.ts'
import { askLine, hasTerminal, tell } from './terminal.ts'

/** Asks before an agent starts in a repository that configures it. `isGiven` is for `--trust`. */
export async function ensureTrust(
  owner: Owner,
  folder: string,
  agents: string[],
  isGiven: boolean,
): Promise<Result<void>> {
  const files = await owner.call('untrustedFiles', { folder, agents })
  if (!files.ok) return files
  if (files.value.length === 0) return ok()
  if (!isGiven) {
    const reason = `You have not yet trusted ${folder}. ${describeUntrusted(files.value)}`
    if (!hasTerminal()) return fail(`Nothing was started. ${reason} If you trust it, add --trust.`)
    tell(reason)
    const typed = await askLine('Do you trust it? [y]es, [n]o:', owner.interrupted)
    if (!/^y(es)?$/i.test(typed ?? '')) return fail('Nothing was started.')
  }
  return owner.call('trustFolder', { folder, agents })
}
