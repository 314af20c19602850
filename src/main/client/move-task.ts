import { hostname } from 'node:os'
import type { InputOf } from '#core/contract/contract.ts'
import { CHUNK_BYTES, type Moved, type MoveProgress } from '#core/contract/moves.ts'
import { hostOf, withoutHost } from '#core/hosts.ts'
import { fail, ok, type Reply, type Result } from '#core/result.ts'
import type { Client } from './client.ts'

const CANCELLED = 'The move was cancelled.'
const STAYS = 'The task stays where it was, with its agent stopped.'

/** Opens a connection of its own to a host, or to this machine's. */
export type Connect = (host: string | undefined) => Promise<Reply<Client>>

export interface MoveWatch {
  signal: AbortSignal
  onProgress(progress: MoveProgress): void
}

interface Ends {
  source: Client
  target: Client
}

const nameOf = (host: string | undefined) => host ?? hostname()

/** Hosts never speak to each other. Closing the connections drops the parcel at both ends. */
async function between<Value>(
  connect: Connect,
  { session, to }: InputOf<'planMove'>,
  use: (ends: Ends) => Promise<Result<Value>>,
): Promise<Result<Value>> {
  if (hostOf(session) === to) return fail('The task is on that host already.')
  const [source, target] = await Promise.all([connect(hostOf(session)), connect(to)])
  try {
    if (!source.ok) return source
    return target.ok ? await use({ source: source.value, target: target.value }) : target
  } finally {
    for (const end of [source, target]) if (end.ok) end.value.close()
  }
}

/** Gives the folders of the other host that hold the task's repository, as that host spells them. */
export function planMove(connect: Connect, request: InputOf<'planMove'>): Promise<Result<string[]>> {
  return between(connect, request, async ({ source, target }) => {
    const outline = await source.call('outlineTask', { session: withoutHost(request.session) })
    if (!outline.ok) return outline
    const found = await target.call('findRepositories', {
      name: outline.value.name,
      landmarks: outline.value.landmarks,
    })
    return found.ok ? ok(found.value.map(withoutHost)) : found
  })
}

async function carry({ source, target }: Ends, bytes: number, signal: AbortSignal, onSent: (bytes: number) => void) {
  for (let offset = 0; offset < bytes && !signal.aborted; offset += CHUNK_BYTES) {
    onSent(offset)
    const read = await source.call('readParcel', { offset })
    const written = read.ok ? await target.call('appendToParcel', { chunk: read.value }) : read
    if (!written.ok && !signal.aborted) return written
  }
  return signal.aborted ? fail(CANCELLED, 'cancelled') : ok()
}

/** The source gives nothing up until the target has all of the task. */
export function moveTask(connect: Connect, request: InputOf<'moveTask'>, watch: MoveWatch): Promise<Result<Moved>> {
  const { session, to, folder, prompt } = request
  const from = hostOf(session)
  const report = (step: MoveProgress['step'], bytes = 0, bytesDone = 0) =>
    watch.onProgress({ session, step, bytes, bytesDone })
  const unlessCancelled = (failure: Result<never>) => (watch.signal.aborted ? fail(CANCELLED, 'cancelled') : failure)

  return between<Moved>(connect, request, async (ends) => {
    const { source, target } = ends
    // A host that does not answer must not hold up a cancellation.
    watch.signal.addEventListener('abort', source.close)
    report('checking')
    const outline = await source.call('outlineTask', { session: withoutHost(session) })
    if (!outline.ok) return unlessCancelled(outline)
    const { agent, landmarks } = outline.value
    const known = await target.call('checkDestination', { folder, agent, landmarks })
    if (!known.ok) return fail(`On ${to ?? 'this machine'}: ${known.error}`, known.code)
    if (watch.signal.aborted) return fail(CANCELLED, 'cancelled')

    report('packing')
    const packed = await source.call('packTask', { session: withoutHost(session), without: known.value })
    if (!packed.ok) return unlessCancelled(packed)
    const { bytes } = packed.value
    const carried = await carry(ends, bytes, watch.signal, (done) => report('sending', bytes, done))
    if (!carried.ok) return fail(`${carried.error} ${STAYS}`, carried.code ?? 'failed')

    watch.signal.removeEventListener('abort', source.close)
    report('unpacking')
    const isTrusted = from === undefined
    const runsSetup = isTrusted || request.runsSetup === true
    const obeysConfig = isTrusted || request.obeysConfig === true
    // Nothing that another host sends starts work on this machine.
    const terms = { isTrusted, runsSetup, obeysConfig, goesOn: to !== undefined }
    const arrived = await target.call('unpackTask', { folder, agent, from: nameOf(from), prompt, ...terms })
    if (!arrived.ok) {
      const doubt = arrived.code === 'disconnected' ? ` A copy may have arrived on ${nameOf(to)} all the same.` : ''
      return fail(`${arrived.error} ${STAYS}${doubt}`, arrived.code)
    }
    const left = await source.call('leaveTask', { to: nameOf(to) })
    const remark = left.ok ? left.value : `The task has arrived, but its old session may not be archived. ${left.error}`
    return ok({ session: arrived.value, remark: remark ?? undefined })
  })
}
