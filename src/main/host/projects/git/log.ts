import type { Sample } from '#core/sample.ts'
import { type Git, lineOf } from './git.ts'

/** What a dialog has room for. */
const SAMPLE_SIZE = 20

export const sampleOf = (all: string[]): Sample => ({ first: all.slice(0, SAMPLE_SIZE), total: all.length })

/** The subjects of these commits, oldest first. */
export async function subjectsOf(git: Git, ...revisions: string[]): Promise<string[]> {
  const log = await git(['log', '--no-show-signature', '--no-merges', '--reverse', '--format=%s', ...revisions, '--'])
  return lineOf(log).split('\n').filter(Boolean)
}
