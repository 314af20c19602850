/** The start of a text, at most `limit` UTF-16 units long, never ending in half a character. */
export function head(text: string, limit: number): string {
  if (text.length <= limit) return text
  const last = text.charCodeAt(limit - 1)
  return text.slice(0, last >= 0xd800 && last <= 0xdbff ? limit - 1 : limit)
}

/** The end of a text, likewise. */
export function tail(text: string, limit: number): string {
  if (text.length <= limit) return text
  const start = text.length - limit
  const first = text.charCodeAt(start)
  return text.slice(first >= 0xdc00 && first <= 0xdfff ? start + 1 : start)
}

/** A text on one line, with an ellipsis if it had to be cut. */
export function oneLine(text: string, limit: number): string {
  // Cut first, so that a huge text costs no more than a short one.
  const start = head(text.trimStart(), limit * 8)
  const flat = start.replace(/\s+/g, ' ').trimEnd()
  const whole = flat.length <= limit && start.length >= text.trim().length
  return whole ? flat : `${head(flat, limit - 1).trimEnd()}…`
}

export function count(n: number, one: string, many = `${one}s`): string {
  return `${n.toLocaleString('en')} ${n === 1 ? one : many}`
}

/** In a Markdown fence that nothing inside can close. */
export function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2)
  const fence = '`'.repeat(longest + 1)
  return `${fence}\n${text}\n${fence}`
}
