import type { Result } from '#core/result.ts'
import { useLoaded } from '../../ui/use-loaded.ts'

/** The last answer of a slow measurement, which is made again for each `occasion`. */
export function useUsage<Usage>(measure: (input: Record<never, never>) => Promise<Result<Usage>>, occasion: string) {
  const answer = useLoaded(async () => ({ occasion, usage: await measure({}) }), occasion)
  return { usage: answer?.usage, measuring: answer?.occasion !== occasion }
}
