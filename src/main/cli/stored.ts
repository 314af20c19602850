import { openReader, type Reader } from '../host/store/reader.ts'
import type { Bundle } from '../system/bundle.ts'
import type { Paths } from '../system/paths.ts'
import { complain } from './output.ts'

/** Runs a command on the stored data, and gives its exit code. One that reads items passes `bundle`. */
export async function withReader(
  paths: Paths,
  work: (reader: Reader) => Promise<number>,
  bundle?: Bundle,
): Promise<number> {
  const reader = openReader(paths.database, bundle)
  if (!reader.ok) return complain(reader.error)
  try {
    return await work(reader.value)
  } finally {
    reader.value.close()
  }
}
