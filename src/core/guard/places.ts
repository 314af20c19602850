import { isWithin, resolvePath, type ShellFolders, segmentsOf, WILDCARD } from '../shell/paths.ts'
import { UNKNOWN } from '../shell/walk/scope.ts'

/**
 * `system` belongs to the operating system. `service` holds what was installed on it, where changing owners and modes
 * is ordinary work. `personal` is a folder in the home folder that cannot be rebuilt.
 */
type PlaceKind = 'root' | 'home' | 'personal' | 'system' | 'service'

export interface ProtectedPlace {
  kind: PlaceKind
  /** For a sentence: "the system folder /etc". */
  name: string
}

/** No system takes a longer path. */
const MAX_PATH_LENGTH = 4096
/** A path in a reason is cut to this length. */
const MAX_SHOWN_LENGTH = 80
/** A glob's set of characters, such as `[!.]`. */
const BRACKET = /\[[^\]]{1,16}\]/g

function patterns(list: string): string[][] {
  return list.split(/\s+/).map((path) => segmentsOf(path.replaceAll('+', ' ')))
}

// In these tables `*` is any one name, `**` is anything below, and `+` is a space. The first match counts.
const ORDINARY = patterns(`/dev/shm/** /dev/shm /var/tmp /var/lib/apt/lists /usr/lib/node_modules/** /usr/src/**
  /c/windows/temp /c/windows/temp/** /users/shared/** /library/caches /library/logs`)
const TABLES: [PlaceKind, string[][]][] = [
  ['root', patterns('/ /c /d /e /system/volumes/data /volumes/macintosh+hd')],
  ['home', patterns('/root /home/* /users/* /c/users/*')],
  [
    'system',
    patterns(`/bin /bin/** /sbin /sbin/** /boot /boot/** /lib /lib/** /lib32 /lib64 /lib64/** /dev /proc /proc/** /sys
      /sys/** /run /etc /etc/ssh /etc/ssl /etc/pam.d /etc/sudoers /etc/sudoers.d /etc/shadow /etc/passwd /etc/systemd
      /etc/systemd/system /etc/ssl/certs
      /usr /usr/bin /usr/bin/** /usr/sbin /usr/sbin/** /usr/lib /usr/lib/* /usr/lib64 /usr/libexec /usr/share
      /usr/include /var /var/lib /var/lib/dpkg /var/lib/rpm /var/db /var/root /home /users /system /system/** /library
      /applications /private /volumes /nix /nix/store /snap /c/users /c/windows /c/windows/** /c/program+files
      /c/program+files+(x86) /c/programdata`),
  ],
  [
    'service',
    patterns(`/etc/* /opt /opt/homebrew /srv /mnt /media /var/log /var/www /var/cache /var/spool /var/mail /var/run
      /var/backups /var/lib/* /usr/* /usr/local/bin /usr/local/sbin /usr/local/lib /usr/local/etc /usr/local/share
      /usr/local/include /usr/local/cellar /library/* /volumes/*`),
  ],
]
const PERSONAL = patterns('.ssh .gnupg .config .local .local/share documents desktop pictures library appdata')
const SYSTEM_FILES = patterns('/etc/** /usr/** /var/lib/** /library/** /root/**')
const KEYS = patterns('.ssh/** .gnupg/** .aws .aws/**')

/** The protected folder that an operand names, or whose whole content it names; undefined for an ordinary one. */
export function protectedPlace(operand: string, cwd: string, folders: ShellFolders): ProtectedPlace | undefined {
  if (operand === '' || operand.startsWith(UNKNOWN) || operand.length > MAX_PATH_LENGTH) return undefined
  const path = emptiedFolder(operand, cwd)
  const kind = isInProject(path, folders) ? undefined : kindOf(path, folders)
  return kind && { kind, name: describe(kind, path) }
}

/** The path that an operand names, or whose whole content it names: `/a` for both `/a` and `/a/*`. */
export function emptiedFolder(operand: string, cwd: string): string {
  const segments = segmentsOf(resolvePath(cwd, operand))
  while (isEverything(segments.at(-1) ?? '')) segments.pop()
  return `/${segments.join('/')}`
}

/** Like `protectedPlace`, but for any file among the system's own or the user's keys. */
export function sensitiveFile(operand: string, cwd: string, folders: ShellFolders): string | undefined {
  const path = resolvePath(cwd, operand)
  if (operand.startsWith(UNKNOWN) || isInProject(path, folders)) return undefined
  const home = canonical(folders.home)
  const own = canonical(path)
  const isKey = KEYS.some((pattern) => matches(own, [...home, ...pattern]))
  const isOwn = isWithin(resolvePath('/', folders.home), path) || isWithin('/usr/src', path)
  const isSystemFile = !isOwn && SYSTEM_FILES.some((pattern) => matches(own, pattern))
  return isKey || isSystemFile ? shown(path) : undefined
}

/** Whether a name is a glob that takes all of a folder, or all that is hidden in it: `*`, `.*`, `.[!.]*`, `*.*`. */
export function isEverything(name: string): boolean {
  return name.includes('*') && /^[.*?]*$/.test(name.replace(BRACKET, '?'))
}

export function shown(path: string): string {
  const text = path.replace(/[\uE000\uE001]/g, '…').replace(/\p{Cc}/gu, ' ')
  return text.length > MAX_SHOWN_LENGTH ? `${text.slice(0, MAX_SHOWN_LENGTH)}…` : text
}

/** The project is ordinary wherever it lives, unless the session runs in a home or system folder. */
function isInProject(path: string, folders: ShellFolders): boolean {
  const project = resolvePath('/', folders.cwd)
  if (!isWithin(project, path) || isWithin(path, resolvePath('/', folders.home))) return false
  const kind = kindOf(project, folders)
  return kind === undefined || (path !== project && /^\/(var\/www|srv|opt)$/.test(project))
}

function kindOf(path: string, folders: ShellFolders): PlaceKind | undefined {
  const own = canonical(path)
  const home = canonical(folders.home)
  if (own.length > 0 && matches(own, home)) return 'home'
  if (PERSONAL.some((pattern) => matches(own, [...home, ...pattern]))) return 'personal'
  const isOrdinary = !WILDCARD.test(path) && ORDINARY.some((pattern) => matches(own, pattern))
  if (isOrdinary || (home.length > 0 && matches(own, [...home, '**']))) return undefined
  const kind = TABLES.find(([, table]) => table.some((pattern) => matches(own, pattern)))?.[0]
  if (kind) return kind
  const holdsHome = matches(own, home.slice(0, own.length))
  const isUnknownInRoot = own.length === 1 && path.includes(UNKNOWN)
  return holdsHome || isUnknownInRoot ? 'system' : undefined
}

/** macOS and Windows ignore case, and both have second names for their folders. */
function canonical(path: string): string[] {
  const lower = resolvePath('/', path).toLowerCase()
  return segmentsOf(lower.replace(/^\/private(?=\/)|^\/(mnt|cygdrive)(?=\/[a-z](\/|$))/, ''))
}

function matches(path: string[], pattern: string[]): boolean {
  const isOpen = pattern.at(-1) === '**'
  if (isOpen ? path.length < pattern.length : path.length !== pattern.length) return false
  return pattern.every((name, at) => name === '*' || name === '**' || globMatches(path[at] ?? '', name))
}

/** Takes a bracket for any one character. No regular expression, as a glob of many stars would stall it. */
function globMatches(glob: string, name: string): boolean {
  if (!WILDCARD.test(glob)) return glob === name
  if (name.startsWith('.') && !glob.startsWith('.')) return false
  let ends = [0]
  for (const token of glob.replace(BRACKET, '?').replace(/\*+/g, '*')) {
    const [first] = ends
    if (first === undefined) return false
    if (token === '*') ends = Array.from({ length: name.length - first + 1 }, (_, more) => first + more)
    else ends = ends.filter((end) => end < name.length && (token === '?' || token === name[end])).map((end) => end + 1)
  }
  return ends.includes(name.length)
}

function describe(kind: PlaceKind, path: string): string {
  switch (kind) {
    case 'root':
      return `the root folder ${shown(path)}`
    case 'home':
      return `the home folder ${shown(path)}`
    case 'personal':
      return `the personal folder ${shown(path)}`
    case 'system':
    case 'service':
      return `the system folder ${shown(path)}`
  }
}
