import { reveal } from './reveal.tsx'

/** A path on one line. Where there is no room for it, the folder gives way before the name does. */
export function PathLabel({ path }: { path: string }) {
  const nameStart = path.lastIndexOf('/') + 1
  return (
    <span className="path-label mono">
      <span className="ellipsis">{reveal(path.slice(0, nameStart))}</span>
      <span className="ellipsis">{reveal(path.slice(nameStart))}</span>
    </span>
  )
}
