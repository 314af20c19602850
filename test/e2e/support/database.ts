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

/** Holds the write lock while `work` runs. */
export async function whileLocked(machine, work) {
  const code = `db.exec('BEGIN IMMEDIATE'); console.log('locked'); process.stdin.on('end', () => db.close()).resume()`
  const holder = spawn(...command(machine, code))
  const exited = once(holder, 'exit')
  try {
    await once(holder.stdout, 'data')
    return await work()
  } finally {
    holder.stdin.end()
    await exited
  }
}
