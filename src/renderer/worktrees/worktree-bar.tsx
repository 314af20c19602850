export function WorktreeBar(_: { session: string }) {
  return null
}
