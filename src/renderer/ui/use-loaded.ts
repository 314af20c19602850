import { useEffect, useState } from 'react'

/** The latest answer of `load`, which is asked again at each `version`. A late answer to an older one is dropped. */
export function useLoaded<T>(load: () => Promise<T>, version: string): T | undefined {
  const [loaded, setLoaded] = useState<T>()
  useEffect(() => {
    let wanted = true
    void load().then((answer) => {
      if (wanted) setLoaded(answer)
    })
    return () => {
      wanted = false
    }
  }, [version])
  return loaded
}
