// What processes use, from Linux's /proc.
import { readdirSync, readFileSync } from 'node:fs'
import { setTimeout as delay } from 'node:timers/promises'

/** Each process collects its garbage in a few rounds, some eight seconds apart, after its last work. */
const QUIET_MS = 10_000
const QUIET_SHARE = 0.02
const MAX_WAITS = 30

function read(path) {
  try {
    return readFileSync(`/proc/${path}`, 'utf8')
  } catch {
    // It has exited since it was listed.
    return ''
  }
}

const threadsOf = (pid) => (read(`${pid}/stat`) ? readdirSync(`/proc/${pid}/task`) : [])
const sum = (values) => values.reduce((total, value) => total + value, 0)

/** A process and all its descendants. */
function treeOf(root) {
  const parentOf = (pid) => Number(read(`${pid}/stat`).split(') ').at(-1).split(' ')[1])
  const pids = readdirSync('/proc').map(Number).filter(Number.isInteger)
  const parents = new Map(pids.map((pid) => [pid, parentOf(pid)]))
  const descend = (pid) => [pid, ...pids.filter((child) => parents.get(child) === pid).flatMap(descend)]
  return descend(root)
}

/** Proportional set size: memory that processes share is counted once. `isCounted` is given a command line. */
export function memoryMb(root, isCounted = () => true) {
  const pids = treeOf(root).filter((pid) => isCounted(read(`${pid}/cmdline`).split('\0')))
  return sum(pids.map((pid) => Number(/^Pss:\s+(\d+)/m.exec(read(`${pid}/smaps_rollup`))?.[1] ?? 0))) / 1000
}

const processorMs = (pids) =>
  sum(pids.flatMap((pid) => threadsOf(pid).map((id) => Number(read(`${pid}/task/${id}/schedstat`).split(' ')[0])))) /
  1e6

/** The processor time that a tree of processes uses during some work. */
export async function processorMsDuring(root, work) {
  const pids = treeOf(root)
  const before = processorMs(pids)
  await work()
  return processorMs(pids) - before
}

/** Waits for what follows work, such as indexing and collecting garbage. */
export async function untilQuiet(root) {
  for (let waits = 0; waits < MAX_WAITS; waits++) {
    if ((await processorMsDuring(root, () => delay(QUIET_MS))) < QUIET_MS * QUIET_SHARE) return
  }
  throw new Error('The app never came to rest.')
}
