import { type MouseEvent, type ReactNode, use } from 'react'
import { readLinkTarget } from '#core/files/paths-in-text.ts'
import { isWebLink } from '#core/links.ts'
import { openAddress } from '../../state/links.ts'
import { ScopeContext } from '../../state/transcript-scope.ts'
import { attempt } from '../../ui/toast.tsx'
import { FileLink, InsideLink } from './file-link.tsx'

/** Opens in the user's browser. A path opens its file, and any other address is only text. */
export function Link({ url, children }: { url: string; children: ReactNode }) {
  const { session } = use(ScopeContext)
  if (!isWebLink(url)) {
    return (
      <span title={url}>
        <FileLink to={readLinkTarget(url)}>{children}</FileLink>
      </span>
    )
  }
  const open = (event: MouseEvent) => {
    event.preventDefault()
    void attempt(openAddress(url, session))
  }
  return (
    <a href={url} title={url} onClick={open} draggable={false}>
      <InsideLink value>{children}</InsideLink>
    </a>
  )
}
