import type { Result } from '#core/result.ts'
import { useHostName } from '../../state/hosts.ts'
import { useLoaded } from '../../ui/use-loaded.ts'

/** The last answer of a slow measurement, which is made again for each `occasion`. */
export function useUsage<Usage>(measure: (input: { host?: string }) => Promise<Result<Usage>>, occasion: string) {
  const host = useHostName()
  const answer = useLoaded(async () => ({ occasion, usage: await measure({ host }) }), occasion)
  return { usage: answer?.usage, measuring: answer?.occasion !== occasion }
}
