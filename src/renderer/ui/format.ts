const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 })

export function formatDuration(ms: number): string {
  if (ms < 9950) return `${Math.max(0.1, ms / 1000).toFixed(1)} s`
  const seconds = Math.round(ms / 1000)
  if (seconds < 60) return `${seconds} s`
  const minutes = Math.floor(seconds / 60)
  return minutes < 60 ? `${minutes} min ${seconds % 60} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`
}

export function formatAge(ms: number): string {
  const minutes = Math.floor(ms / 60_000)
  if (minutes < 1) return 'now'
  if (minutes < 60) return `${minutes}m`
  return minutes < 1440 ? `${Math.floor(minutes / 60)}h` : `${Math.floor(minutes / 1440)}d`
}

export function formatCost(usd: number): string {
  return `$${usd.toFixed(usd < 0.01 ? 4 : 2)}`
}

export const formatCount = (n: number): string => compact.format(n).replace('K', 'k')

export function formatSize(chars: number): string {
  if (chars >= 1e9) return `${(chars / 1e9).toFixed(2)} GB`
  return chars < 1e6 ? `${Math.ceil(chars / 1000)} kB` : `${(chars / 1e6).toFixed(1)} MB`
}

export function baseName(path: string): string {
  return path.split(/[\\/]/).findLast(Boolean) ?? path
}

/** The last name of a path, with as many before it as tell it from the others. */
export function distinctName(path: string, among: string[]): string {
  const others = among.filter((other) => other !== path)
  const cuts = [...path.matchAll(/[\\/](?=.)/g)].map(({ index }) => index)
  const cut = cuts.findLast((index) => !others.some((other) => other.endsWith(path.slice(index))))
  return cut ? path.slice(cut + 1) : path
}

/** A path inside a folder, without the folder. Any other stays as it is. */
export function relativeTo(folder: string, path: string): string {
  const rest = path.slice(folder.length)
  return path.startsWith(folder) && /^[\\/]./.test(rest) ? rest.slice(1) : path
}

export function withTilde(home: string, path: string): string {
  if (path === home) return '~'
  const inside = relativeTo(home, path)
  return inside === path ? path : `~${path[home.length]}${inside}`
}

/** `undefined` for a figure that is no date, which an agent or an imported line can carry, and formatting would throw on. */
export function formatDate(style: Intl.DateTimeFormat, ms: number): string | undefined {
  return Number.isNaN(new Date(ms).getTime()) ? undefined : style.format(ms)
}

const CLOCK = new Intl.DateTimeFormat(undefined, { hour: 'numeric', minute: '2-digit' })
const WEEKDAY_AND_CLOCK = new Intl.DateTimeFormat(undefined, { weekday: 'short', hour: 'numeric', minute: '2-digit' })
const DAY_AND_MONTH = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric' })
/** Further off, a weekday's name could mean two days. */
const WEEKDAY_MS = 6 * 24 * 3_600_000

const isSameDay = (one: number, other: number) => new Date(one).toDateString() === new Date(other).toDateString()

/** A time to come, as briefly as tells it from others. */
export function formatMoment(ms: number, now: number): string {
  if (isSameDay(ms, now)) return CLOCK.format(ms)
  return formatDate(ms - now < WEEKDAY_MS ? WEEKDAY_AND_CLOCK : DAY_AND_MONTH, ms) ?? ''
}

/** The same for a sentence: "at 4:40 PM", or "on Jan 8". */
export function formatWhen(ms: number, now: number): string {
  const moment = formatMoment(ms, now)
  return moment && `${isSameDay(ms, now) ? 'at' : 'on'} ${moment}`
}
