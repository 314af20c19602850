export interface TreeNode {
  name: string
  path: string
  /** Only a folder has children. */
  children?: TreeNode[]
}

const byName = new Intl.Collator('en', { numeric: true }).compare

/** The nodes for these paths, all of which start with `prefix`: folders first, then by name. */
export function treeOf(paths: readonly string[], prefix = ''): TreeNode[] {
  const firstPart = (path: string) => path.slice(prefix.length, path.indexOf('/', prefix.length) + 1 || undefined)
  const nodes = [...Map.groupBy(paths, firstPart)].flatMap(([part, inside]): TreeNode[] => {
    const path = prefix + part
    if (part.endsWith('/')) return [{ name: part.slice(0, -1), path, children: treeOf(inside, path) }]
    return part === '' ? [] : [{ name: part, path }]
  })
  return nodes.sort((a, b) => Number(!a.children) - Number(!b.children) || byName(a.name, b.name))
}
