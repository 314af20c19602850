import { readdirSync, readFileSync } from 'node:fs'

/** The command lines of the living processes whose HOME is this folder. Linux only. */
export function processesIn(home) {
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => {
      try {
        const ours = readFileSync(`/proc/${pid}/environ`, 'latin1').split('\0').includes(`HOME=${home}`)
        return ours ? [readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ').trim()] : []
      } catch {
        return []
      }
    })
}
