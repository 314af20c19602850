import { fail, ok, type Result } from '#core/result.ts'
import { guarded } from '../batch-actions.ts'
import type { Departure, Moves } from '../service.ts'
import { unpackTask } from './arrival.ts'
import { outlineTask, packTask } from './departure.ts'
import { checkDestination, findRepositories } from './destination.ts'
import type { MoveNeeds } from './needs.ts'

const attempt = <Value>(work: () => Promise<Value>) => guarded(async () => ok(await work()))

export function createMoves(needs: MoveNeeds): Moves {
  const leaving = new Set<string>()

  async function pack(session: string, without: string[]): Promise<Result<Departure>> {
    if (leaving.has(session)) return fail('This task is being moved already.')
    leaving.add(session)
    const end = () => leaving.delete(session)
    const packed = await attempt(() => packTask(needs, session, without))
    if (packed.ok) void packed.value.released.then(end)
    else end()
    return packed
  }

  return {
    pack,
    outline: (session) => attempt(() => outlineTask(needs, session)),
    findRepositories: (name, landmarks) => attempt(() => findRepositories(needs, name, landmarks)),
    checkDestination: (folder, agent, landmarks) => attempt(() => checkDestination(needs, folder, agent, landmarks)),
    // In line with other starts, which choose names for branches too.
    unpack: (parcel, arrival) => attempt(() => needs.queue.run('starts', () => unpackTask(needs, parcel, arrival))),
  }
}
