import type { RelayedCommand } from './tunnel.ts'

/** A subcommand's output. It throws at its end if the subcommand failed, so that half an export is never saved. */
export async function* wholeOutput({ stream, ended }: RelayedCommand): AsyncGenerator<Uint8Array> {
  stream.end()
  yield* stream
  const { code, stderr } = await ended
  if (code !== 0) throw new Error(stderr.replace(/^signalbox: /, '').trim())
}
