import type { MouseEvent, ReactNode } from 'react'
import { readLinkTarget } from '#core/files/paths-in-text.ts'
import { isWebLink } from '#core/links.ts'
import { bridge } from '../../state/bridge.ts'
import { attempt } from '../../ui/toast.tsx'
import { FileLink, InsideLink } from './file-link.tsx'

/** Opens in the user's browser. A path opens its file, and any other address is only text. */
export function Link({ url, children }: { url: string; children: ReactNode }) {
  if (!isWebLink(url)) {
    return (
      <span title={url}>
        <FileLink to={readLinkTarget(url)}>{children}</FileLink>
      </span>
    )
  }
  const open = (event: MouseEvent) => {
    event.preventDefault()
    void attempt(bridge.openLink({ url }))
  }
  return (
    <a href={url} title={url} onClick={open} draggable={false}>
      <InsideLink value>{children}</InsideLink>
    </a>
  )
}
