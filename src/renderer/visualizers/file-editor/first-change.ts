import type { FileChange } from '#core/transcript/tools.ts'

const HUNK = /^@@ -\S+ \+(\d+).*\n((?: .*\n|\n)*)/m

const countLineFeeds = (text: string) => text.split('\n').length - 1

/** The number of the first line that a change touches, not that of the context above it. `start` is where its texts begin. */
export function firstChangedLine(
  { diff, old_text, new_text }: FileChange,
  start: number | undefined,
): number | undefined {
  // A dot does not match a carriage return.
  const [, hunkStart, context = ''] = HUNK.exec(diff?.replaceAll('\r', '') ?? '') ?? []
  if (hunkStart) return Math.max(1, Number(hunkStart) + countLineFeeds(context))
  if (start === undefined || !old_text || !new_text) return start
  let same = 0
  while (same < old_text.length && old_text[same] === new_text[same]) same++
  return start + countLineFeeds(old_text.slice(0, same))
}
