export interface DiffLine {
  /** `@` is no line of the file: a hunk's header, or a remark. */
  sign: ' ' | '+' | '-' | '@'
  text: string
  /** Its numbers before and after the change, where they are known. */
  old?: number
  new?: number
}

export const NO_FINAL_NEWLINE = '\\ No newline at end of file'

export function splitLines(text: string): string[] {
  return text === '' ? [] : text.replace(/\n$/, '').split('\n')
}

/** Whether texts have more than `limit` line feeds between them, at no more cost than that many. */
export function hasMoreLines(texts: readonly string[], limit: number): boolean {
  let lines = 0
  for (const text of texts) {
    for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) if (++lines > limit) return true
  }
  return false
}
