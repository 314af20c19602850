import type { Readable } from 'node:stream'
import { setTimeout as delay } from 'node:timers/promises'

/** Half a second, counted in turns of the event loop: each turn reads, so a busy machine cannot cut output short. */
const TURNS = 50
const TURN_MS = 10

/** Waits for the last output of a process that has exited. The end never comes if a daemon inherited the pipe. */
export async function drain(...streams: Readable[]): Promise<void> {
  for (let turn = 0; turn < TURNS && streams.some((stream) => stream.readable); turn++) await delay(TURN_MS)
  for (const stream of streams) stream.destroy()
}
