// A machine's sleep, for the processes of one home folder: they are stopped, and libfaketime moves their clocks.

import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { findFaketime } from '../../../scripts/lib/system.js'
import { listProcessesIn } from '../../support/processes-in.ts'
import { signal } from './host-process.ts'

/** On Linux timers stand still during a sleep. On macOS and Windows, all that fell due fire at the wake. */
export const SLEEPS = [
  { name: 'timers stand still', timersRun: false },
  { name: 'timers run on', timersRun: true },
]

export function createClock(home, timersRun) {
  const file = join(home, 'clock')
  writeFileSync(file, '+0')
  return {
    /** For the first process. The others inherit it. */
    env: {
      LD_PRELOAD: findFaketime(),
      FAKETIME_TIMESTAMP_FILE: file,
      FAKETIME_NO_CACHE: '1',
      FAKETIME_DONT_FAKE_MONOTONIC: timersRun ? '0' : '1',
      NO_FAKE_STAT: '1',
    },

    async sleepAnHour(meanwhile = () => {}) {
      const stopped = new Set()
      const running = () => listProcessesIn(home).filter(({ pid }) => !stopped.has(pid))
      // One may have started another just before it was stopped.
      for (let found = running(); found.length > 0; found = running()) {
        for (const { pid } of found) {
          stopped.add(pid)
          signal(pid, 'SIGSTOP')
        }
      }
      writeFileSync(file, '+3600')
      await meanwhile()
      for (const pid of stopped) signal(pid, 'SIGCONT')
    },
  }
}
