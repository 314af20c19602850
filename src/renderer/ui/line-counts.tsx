import type { LineCounts as Counts } from '#core/transcript/item.ts'

export function LineCounts({ added, removed }: Counts) {
  return (
    <span>
      <span className="added">+{added}</span> <span className="removed">−{removed}</span>
    </span>
  )
}
