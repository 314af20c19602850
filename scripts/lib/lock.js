import { mkdirSync, readdirSync, renameSync, rmdirSync, rmSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { ROOT } from './paths.js'
import { hasCode, report, SetupError } from './script.js'

const POLL_MS = 100
/** Longer than an install on a slow line; a holder that outlasts it is stuck, or its process id was reused. */
const MAX_WAIT_MS = 20 * 60_000

/**
 * Runs `work` while no other process holds the lock of this name. The lock of a process that died is taken over.
 *
 * A lock is a folder holding one file, named by its holder's process id. It is renamed into place whole, which fails
 * while another's is there, and a dead holder is removed by name, so two waiters can never both take over.
 * @template T
 * @param {string} name
 * @param {() => Promise<T>} work
 */
export async function withLock(name, work, folder = path.join(ROOT, '.locks')) {
  const lock = path.join(folder, name)
  const deadline = Date.now() + MAX_WAIT_MS
  for (let attempt = 0; !tryLock(lock); attempt++) {
    if (attempt === 1) report(`Waiting for another process that holds ${lock}`)
    if (Date.now() > deadline) throw new SetupError(`Gave up waiting. If no set-up is running, delete ${lock}.`)
    await sleep(POLL_MS)
  }
  try {
    return await work()
  } finally {
    rmSync(path.join(lock, String(process.pid)), { force: true })
  }
}

/** @param {string} lock */
function tryLock(lock) {
  const holders = readHolders(lock)
  if (holders.some(isAlive)) return false
  for (const holder of holders) rmSync(path.join(lock, holder), { force: true })
  const claim = `${lock}.${process.pid}`
  mkdirSync(claim, { recursive: true })
  writeFileSync(path.join(claim, String(process.pid)), '')
  try {
    removeIfEmpty(lock)
    renameSync(claim, lock)
    return true
  } catch (error) {
    rmSync(claim, { recursive: true })
    if (['ENOTEMPTY', 'EEXIST', 'EPERM'].some((code) => hasCode(error, code))) return false
    throw error
  }
}

/** @param {string} lock */
function readHolders(lock) {
  try {
    return readdirSync(lock)
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return []
    throw error
  }
}

/**
 * Windows cannot rename over a folder, even an empty one.
 * @param {string} lock
 */
function removeIfEmpty(lock) {
  try {
    rmdirSync(lock)
  } catch (error) {
    if (!hasCode(error, 'ENOENT')) throw error
  }
}

/** @param {string} pid */
function isAlive(pid) {
  try {
    return process.kill(Number(pid), 0)
  } catch (error) {
    return hasCode(error, 'EPERM')
  }
}
