import { execFile } from 'node:child_process'
import { readFile } from 'node:fs/promises'
import { promisify } from 'node:util'

/** `ps` answers in milliseconds, and the answer is only a label. */
const PS_DEADLINE_MS = 2000

interface Described {
  parent: number
  /** The process group that has the keyboard of this process's terminal. */
  foreground: number
  command: string
}

export function parseProc(stat: string, cmdline: string): Described {
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ')
  return { parent: Number(fields[1]), foreground: Number(fields[5]), command: cmdline.replaceAll('\0', ' ').trim() }
}

export function parsePs(row: string): Described {
  const [parent, foreground, ...words] = row.trim().split(/\s+/)
  return { parent: Number(parent), foreground: Number(foreground), command: words.join(' ') }
}

async function describe(pid: number): Promise<Described> {
  if (process.platform === 'linux') {
    return parseProc(await readFile(`/proc/${pid}/stat`, 'utf8'), await readFile(`/proc/${pid}/cmdline`, 'utf8'))
  }
  const args = ['-ww', '-o', 'ppid=,tpgid=,command=', '-p', String(pid)]
  return parsePs((await promisify(execFile)('/bin/ps', args, { timeout: PS_DEADLINE_MS })).stdout)
}

/** The command that the shell under `holder` is running, if any. Windows cannot tell. */
export async function foregroundCommand(holder: number): Promise<string | undefined> {
  if (process.platform === 'win32') return undefined
  try {
    const { foreground } = await describe(holder)
    if (foreground === holder || !(foreground > 0)) return undefined
    // The first program of a pipeline may have gone while the rest go on.
    const job = await describe(foreground).catch(() => ({ parent: 0, command: '' }))
    return job.parent === holder ? undefined : job.command.replace(/^\/\S*\//, '')
  } catch {
    return undefined
  }
}
