import type { ImportProgress } from '#core/contract/history.ts'

/** Often enough for a bar to look alive. */
const REPORT_EVERY_MS = 100

export interface Progress {
  /** The sizes of the files, in the order in which they will be read. */
  plan(sizes: number[]): void
  /** More of the current file has been read. */
  addBytes(count: number): void
  endFile(): void
}

/** Measures an import by the bytes of its files, as one of them may be most of the work. */
export function createProgress(report: (progress: ImportProgress) => void): Progress {
  const state: ImportProgress = { files: 0, filesDone: 0, bytes: 0, bytesDone: 0 }
  let sizes: number[] = []
  let bytesBefore = 0
  let reportedAt = 0
  report({ ...state })

  function move(bytesDone: number): void {
    state.bytesDone = bytesDone
    if (performance.now() - reportedAt < REPORT_EVERY_MS) return
    reportedAt = performance.now()
    report({ ...state })
  }

  const endOfFile = () => bytesBefore + (sizes[state.filesDone] ?? 0)

  return {
    plan(planned: number[]): void {
      sizes = planned
      state.files = sizes.length
      state.bytes = sizes.reduce((sum, size) => sum + size, 0)
      report({ ...state })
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
