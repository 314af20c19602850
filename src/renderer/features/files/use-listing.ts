import { useEffect, useState } from 'react'
import type { FileListing } from '#core/contract/files.ts'
import type { Result } from '#core/result.ts'
import { bridge } from '../../state/bridge.ts'
import { createPoller, whenChanged } from '../../state/poller.ts'

const isSameListing = ({ paths: a }: FileListing, { paths: b }: FileListing) =>
  a.length === b.length && a.every((path, index) => path === b[index])

/** The files of a session's folder. While `live`, it follows the disk. */
export function useListing(session: string, live: boolean): Result<FileListing> | undefined {
  const [listing, setListing] = useState<Result<FileListing>>()
  useEffect(() => {
    const poller = createPoller({
      ask: () => bridge.listFiles({ session }),
      // The tree is built again only if the files differ.
      onAnswer: (next) =>
        setListing((known) => (known?.ok && next.ok && isSameListing(known.value, next.value) ? known : next)),
      isDue: live ? whenChanged(session) : undefined,
      isFailure: ({ ok }) => !ok,
    })
    void poller.askNow()
    return poller.end
  }, [session, live])
  return listing
}
