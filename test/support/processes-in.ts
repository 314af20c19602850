import { readdirSync, readFileSync } from 'node:fs'

/** The living processes whose HOME is this folder. Linux only. */
export function listProcessesIn(home) {
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => {
      try {
        const ours = readFileSync(`/proc/${pid}/environ`, 'latin1').split('\0').includes(`HOME=${home}`)
        if (!ours) return []
        return { pid: Number(pid), command: readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ').trim() }
      } catch {
        return []
      }
    })
}

/** Their command lines. */
export const processesIn = (home) => listProcessesIn(home).map(({ command }) => command)
