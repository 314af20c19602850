import { fail, ok, type Result } from '#core/result.ts'
import { describeUntrusted } from '#core/trust.ts'
import type { Connected } from './host.ts'
import { askLine, hasTerminal, tell } from './terminal.ts'

/** Asks before an agent starts in a repository that configures it. `isGiven` is for `--trust`. */
export async function ensureTrust(
  { client, interrupted }: Connected,
  folder: string,
  agents: string[],
  isGiven: boolean,
): Promise<Result<void>> {
  const files = await client.call('untrustedFiles', { folder, agents })
  if (!files.ok) return files
  if (files.value.length === 0) return ok()
  if (!isGiven) {
    const reason = `You have not yet trusted ${folder}. ${describeUntrusted(files.value)}`
    if (!hasTerminal()) return fail(`Nothing was started. ${reason} If you trust it, add --trust.`)
    tell(reason)
    const typed = await askLine('Do you trust it? [y]es, [n]o:', interrupted)
    if (!/^y(es)?$/i.test(typed ?? '')) return fail('Nothing was started.')
  }
  return client.call('trustFolder', { folder, agents })
}
