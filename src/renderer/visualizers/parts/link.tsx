import type { MouseEvent, ReactNode } from 'react'
import { isWebLink } from '#core/links.ts'
import { bridge } from '../../state/bridge.ts'
import { attempt } from '../../ui/toast.tsx'

/** Opens in the user's browser. Anything but a web or mail address is only text. */
export function Link({ url, children }: { url: string; children: ReactNode }) {
  if (!isWebLink(url)) return <span title={url}>{children}</span>
  const open = (event: MouseEvent) => {
    event.preventDefault()
    void attempt(bridge.openLink({ url }))
  }
  return (
    <a href={url} title={url} onClick={open} draggable={false}>
      {children}
    </a>
  )
}
