// Another program's view of the database. Playwright's Node has no SQLite, so Electron's is used.
import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { promisify } from 'node:util'
import { ELECTRON } from './machine.ts'

const command = (machine, code) => [
  ELECTRON,
  [
    '-e',
    `const db = new (require('node:sqlite').DatabaseSync)(process.argv[1], { timeout: 30_000 }); ${code}`,
    machine.database,
  ],
  { env: { ...machine.env, ELECTRON_RUN_AS_NODE: '1' } },
]

/** The rows of one statement. */
export async function query(machine, sql) {
  const code = `console.log(JSON.stringify(db.prepare(${JSON.stringify(sql)}).all())); db.close()`
  return JSON.parse((await promisify(execFile)(...command(machine, code))).stdout)
}

/** Gives the function that lets go. */
async function holdLock(machine, file, mode) {
  const code = `db.exec('BEGIN ${mode}'); console.log('locked'); process.stdin.on('end', () => db.close()).resume()`
  const holder = spawn(...command({ ...machine, database: file }, code))
  const exited = once(holder, 'exit')
  await once(holder.stdout, 'data')
  return async () => {
    holder.stdin.end()
    await exited
  }
}

/** Holds the write lock while `work` runs. */
export async function whileLocked(machine, work) {
  const release = await holdLock(machine, machine.database, 'IMMEDIATE')
  try {
    return await work()
  } finally {
    await release()
  }
}

/** Takes the data folder as a host would, but listens for no clients. */
export const holdDataFolder = (machine) =>
  holdLock(machine, machine.write('.local/share/signalbox/owner.lock', ''), 'EXCLUSIVE')
