import type { DatabaseSync } from 'node:sqlite'
import { FORMAT_1 } from './migrations/format-1.ts'
import { migrateToFormat2 } from './migrations/format-2.ts'
import { FORMAT_3 } from './migrations/format-3.ts'
import { FORMAT_4 } from './migrations/format-4.ts'
import { FORMAT_5 } from './migrations/format-5.ts'

/** SQL, or a function for what SQL alone cannot do. It runs in the migration's transaction, with foreign keys off. */
export type SchemaStep = string | ((db: DatabaseSync) => void)

/** Step N takes the schema from version N to N + 1. A released step is never edited. */
export const SCHEMA_STEPS: readonly SchemaStep[] = [FORMAT_1, migrateToFormat2, FORMAT_3, FORMAT_4, FORMAT_5]

export function runSteps(db: DatabaseSync, steps: readonly SchemaStep[]): void {
  for (const step of steps) {
    if (typeof step === 'string') db.exec(step)
    else step(db)
  }
}
