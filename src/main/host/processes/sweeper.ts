// The program that a watchdog becomes when the app has died. Import it only with `import()`: that makes it a file of
// its own in the build, which can be run without the rest.
import { endTree } from './process-tree.ts'

export const sweeperScript = import.meta.filename

if (import.meta.main && process.argv[2]) await endTree({ runId: process.argv[2] })
