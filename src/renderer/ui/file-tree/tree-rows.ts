/** A file or a folder, as one row of a tree. */
export interface TreeRow {
  /** A folder's ends in a slash. */
  path: string
  name: string
  /** From 1. */
  level: number
  /** Its place among the rows of its folder, from 1, and how many those are. */
  position: number
  siblings: number
  /** Missing for a file. */
  isOpen?: boolean
}

export interface TreeShape {
  isOpen(folder: string): boolean
  /** Folders first, then by name. Otherwise the paths keep their order. */
  sorted: boolean
}

const byName = new Intl.Collator('en', { numeric: true }).compare

const isFolder = (path: string) => path.endsWith('/')

/** The rows that can be seen of these paths, all of which start with `folder`. A closed folder costs next to nothing. */
export function treeRows(paths: readonly string[], shape: TreeShape, folder = '', level = 1): TreeRow[] {
  const firstPart = (path: string) => path.slice(folder.length, path.indexOf('/', folder.length) + 1 || undefined)
  const groups = [...Map.groupBy(paths, firstPart)].filter(([part]) => part !== '')
  if (shape.sorted) groups.sort(([a], [b]) => Number(isFolder(b)) - Number(isFolder(a)) || byName(a, b))

  return groups.flatMap(([part, inside], index): TreeRow[] => {
    const path = folder + part
    const row = { path, name: part.replace(/\/$/, ''), level, position: index + 1, siblings: groups.length }
    if (!isFolder(part)) return [row]
    const isOpen = shape.isOpen(path)
    return [{ ...row, isOpen }, ...(isOpen ? treeRows(inside, shape, path, level + 1) : [])]
  })
}
