/** Where a command line starts. Both are absolute. */
export interface ShellFolders {
  cwd: string
  home: string
}

export const WILDCARD = /[*?[]/

export function hasDrive(path: string): boolean {
  return /^[a-z]:([\\/]|$)/i.test(path)
}

/** Resolves by the text alone. A Windows path comes back as Git Bash writes it: `C:\a` is `/c/a`. */
export function resolvePath(folder: string, path: string): string {
  const own = withoutDrive(path)
  const segments: string[] = []
  for (const segment of segmentsOf(own.startsWith('/') ? own : `${withoutDrive(folder)}/${own}`)) {
    if (segment === '..') segments.pop()
    else if (segment !== '.') segments.push(segment)
  }
  return `/${segments.join('/')}`
}

export function segmentsOf(path: string): string[] {
  return path.split('/').filter((segment) => segment !== '')
}

export function baseName(path: string): string {
  return segmentsOf(path).at(-1) ?? ''
}

export function isWithin(folder: string, path: string): boolean {
  return folder === '/' || path === folder || path.startsWith(`${folder}/`)
}

/** The program that a command word names, whatever its folder. macOS and Windows ignore case. */
export function programName(word: string): string {
  return baseName(withoutDrive(word))
    .toLowerCase()
    .replace(/\.(exe|com)$/, '')
}

function withoutDrive(path: string): string {
  return hasDrive(path) ? `/${path.charAt(0).toLowerCase()}/${path.slice(2).replaceAll('\\', '/')}` : path
}
