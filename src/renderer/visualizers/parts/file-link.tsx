import { createContext, type MouseEvent, type ReactNode, use, useEffect, useState } from 'react'
import { type FileReference, findPaths } from '#core/files/paths-in-text.ts'
import { locateFile, openClicked } from '../../state/files.ts'
import { ScopeContext } from '../../state/transcript-scope.ts'

/** A link cannot hold another. */
export const InsideLink = createContext(false)

interface Props {
  /** Without one, the children are only text. */
  to: FileReference | undefined
  children: ReactNode
}

/** Text that names a file. It becomes a link once the file is known to be in the session's workspace. */
export function FileLink({ to, children }: Props) {
  const { session } = use(ScopeContext)
  const named = use(InsideLink) || session === '' ? undefined : to?.path
  const [found, setFound] = useState<{ named: string; path: string }>()
  useEffect(() => {
    if (named === undefined) return
    let wanted = true
    void locateFile(session, named).then((path) => {
      if (wanted && path !== null) setFound({ named, path })
    })
    return () => {
      wanted = false
    }
  }, [session, named])

  if (!found || found.named !== named) return children
  const file = { path: found.path, line: to?.line }
  function open(event: MouseEvent): void {
    event.preventDefault()
    openClicked(session, file, event)
  }
  // A link's text need not be its file.
  const title = `Open ${file.path}${file.line === undefined ? '' : `:${file.line}`}`
  return (
    // biome-ignore lint/a11y/useValidAnchor: a button could not wrap with the words around it, nor be selected with them
    <a
      className="file-link"
      href="#"
      title={title}
      data-session={session}
      data-file={file.path}
      data-line={file.line}
      draggable={false}
      onClick={open}
    >
      <InsideLink value>{children}</InsideLink>
    </a>
  )
}

/** A text with each path in it as a `FileLink`. */
export function withFileLinks(text: string): ReactNode {
  const paths = findPaths(text)
  if (paths.length === 0) return text
  const parts = paths.flatMap((found, index) => [
    text.slice(paths[index - 1]?.end ?? 0, found.start),
    <FileLink key={found.start} to={found}>
      {text.slice(found.start, found.end)}
    </FileLink>,
  ])
  return [...parts, text.slice(paths.at(-1)?.end)]
}
