import type { ImportProgress } from '#core/contract/history.ts'

/** Often enough for a bar to look alive. */
const TELL_EVERY_MS = 100

export type Progress = ReturnType<typeof createProgress>

/** Measures an import by the bytes of its files, as one of them may be most of the work. */
export function createProgress(tell: (progress: ImportProgress) => void) {
  const state: ImportProgress = { files: 0, filesDone: 0, bytes: 0, bytesDone: 0 }
  let sizes: number[] = []
  let bytesBefore = 0
  let toldAt = 0
  tell({ ...state })

  function move(bytesDone: number): void {
    state.bytesDone = bytesDone
    if (performance.now() - toldAt < TELL_EVERY_MS) return
    toldAt = performance.now()
    tell({ ...state })
  }

  const endOfFile = () => bytesBefore + (sizes[state.filesDone] ?? 0)

  return {
    /** The sizes of the files, in the order in which they will be read. */
    plan(planned: number[]): void {
      sizes = planned
      state.files = sizes.length
      state.bytes = sizes.reduce((sum, size) => sum + size, 0)
      tell({ ...state })
    },
    // A file may have grown since it was measured, or be compressed.
    addBytes: (count: number) => move(Math.min(state.bytesDone + count, endOfFile())),
    endFile(): void {
      bytesBefore = endOfFile()
      state.filesDone++
      move(bytesBefore)
    },
  }
}
