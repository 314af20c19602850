import { killInImports } from './imports.ts'
import { killInMerges } from './merges.ts'
import { killInTurns } from './turns.ts'

/** By activity. */
export const SCENARIOS = {
  merge: killInMerges,
  import: killInImports,
  async turn(rig, kills) {
    const { id } = await rig.must('createSession', { agent: 'streaming', folder: rig.onHost(rig.folder), mode: 'ask' })
    await rig.open?.(id)
    await killInTurns(rig, kills, id)
  },
}
