import { useEffect, useState } from 'react'
import type { Result } from '#core/result.ts'

/** The last answer of a slow measurement, which is made again for each `occasion`. */
export function useUsage<Usage>(measure: (input: Record<never, never>) => Promise<Result<Usage>>, occasion: string) {
  const [answer, setAnswer] = useState<{ occasion: string; usage: Result<Usage> }>()
  useEffect(() => {
    let wanted = true
    void measure({}).then((usage) => wanted && setAnswer({ occasion, usage }))
    return () => {
      wanted = false
    }
  }, [measure, occasion])
  return { usage: answer?.usage, measuring: answer?.occasion !== occasion }
}
