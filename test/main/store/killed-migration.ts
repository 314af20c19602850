// Usage: killed-migration.ts FILE N. Migrates FILE, and kills itself before its Nth call to SQLite.
// If it gets to the end, it prints the SQL of every call.
import { DatabaseSync, StatementSync } from 'node:sqlite'
import { openDatabase } from '#main/host/store/database.ts'

const [file, nth] = process.argv.slice(2)
const calls = []

function countCalls(prototype, method, sqlOf) {
  const original = prototype[method]
  prototype[method] = function (...args) {
    calls.push(sqlOf(this, args))
    if (calls.length === Number(nth)) process.kill(process.pid, 'SIGKILL')
    return original.apply(this, args)
  }
}
countCalls(DatabaseSync.prototype, 'exec', (_, [sql]) => sql)
countCalls(StatementSync.prototype, 'run', (statement) => statement.sourceSQL)

// With so small a cache, what is not yet committed reaches the disk too, as it does in a large database.
const { exec } = DatabaseSync.prototype
DatabaseSync.prototype.exec = function (sql) {
  return exec.call(this, sql.includes('foreign_keys = OFF') ? `PRAGMA cache_size = 1; ${sql}` : sql)
}

openDatabase(file, 'write').value.close()
console.log(JSON.stringify(calls))
