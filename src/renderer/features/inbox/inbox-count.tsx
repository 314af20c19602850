import './inbox.css'
import { useAtomValue } from 'jotai'
import { inboxAtom } from './atoms.ts'

export function InboxCount() {
  const { length } = useAtomValue(inboxAtom)
  return length > 0 && <span className="inbox-count">{length}</span>
}
