import { SquareArrowOutUpRight } from 'lucide-react'
import { FilePathChip } from '../primitives/file-path-chip.tsx'

/** For a card whose title names the file already. */
export function OpenFile({ path, line }: { path: string; line: number | undefined }) {
  return (
    <FilePathChip path={path} range={line === undefined ? undefined : [line]}>
      <SquareArrowOutUpRight />
    </FilePathChip>
  )
}
