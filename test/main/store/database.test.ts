import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { describe, expect, test } from 'vitest'
import { openDatabase } from '#main/host/store/database.ts'
import { openReader } from '#main/host/store/reader.ts'
import { scratchFolder } from '../../support/scratch.ts'

describe('a database that cannot be used is reported and left alone', () => {
  const made = (sql) => (file) => {
    const db = new DatabaseSync(file)
    db.exec(sql)
    db.close()
  }
  test.each([
    [
      'a newer release’s',
      made('PRAGMA application_id = 0x53424f58; PRAGMA user_version = 99; CREATE TABLE t (a)'),
      /newer Signalbox/,
    ],
    ['another program’s', made('CREATE TABLE t (a)'), /not a Signalbox database/],
    [
      'a damaged one',
      (file) => writeFileSync(file, 'garbage'.repeat(1000)),
      /could not be opened \(file is not a database\)/,
    ],
  ])('%s', (_, make, message) => {
    const file = join(scratchFolder(), 'test.db')
    make(file)
    const before = readFileSync(file)
    expect(openDatabase(file, 'write').error).toMatch(message)
    expect(openReader(file).error).toMatch(message)
    expect(readFileSync(file).equals(before)).toBe(true)
  })
})

describe('a migration', () => {
  const first = `CREATE TABLE owners (id INTEGER PRIMARY KEY);
    CREATE TABLE notes (owner REFERENCES owners ON DELETE CASCADE, text)`
  const replaceOwners = `CREATE TABLE next (id INTEGER PRIMARY KEY, name DEFAULT 'new');
    INSERT INTO next (id) SELECT id FROM owners; DROP TABLE owners; ALTER TABLE next RENAME TO owners`

  function stored() {
    const file = join(scratchFolder(), "it's.db")
    const db = openDatabase(file, 'write', [first]).value
    db.exec("INSERT INTO owners VALUES (1); INSERT INTO notes VALUES (1, 'kept')")
    db.close()
    return file
  }

  function contents(file) {
    const db = new DatabaseSync(file)
    const version = db.prepare('PRAGMA user_version').get().user_version
    const rows = db.prepare('SELECT owners.*, text FROM owners JOIN notes ON owner = id').all()
    db.close()
    return { version, rows }
  }

  const original = { version: 1, rows: [{ id: 1, text: 'kept' }] }

  test('backs up first, and keeps the rows that refer to a table that it replaces', () => {
    const file = stored()
    const db = openDatabase(file, 'write', [first, replaceOwners]).value
    expect(() => db.exec("INSERT INTO notes VALUES (2, 'no owner')")).toThrow(/FOREIGN KEY/)
    db.close()
    expect(contents(file)).toEqual({ version: 2, rows: [{ id: 1, name: 'new', text: 'kept' }] })
    expect(contents(`${file}.v1.backup`)).toEqual(original)
  })

  test('is not needed for a new or a current file', () => {
    const file = stored()
    openDatabase(file, 'write', [first]).value.close()
    expect(readdirSync(dirname(file))).toEqual(["it's.db"])
  })

  test.each([
    ['fails', 'SELECT missing()', /no such function/],
    ['would orphan rows', 'DELETE FROM owners', /without an owner/],
  ])('changes nothing if a later step %s', (_, step, message) => {
    const file = stored()
    expect(openDatabase(file, 'write', [first, replaceOwners, step]).error).toMatch(message)
    expect(contents(file)).toEqual(original)
  })

  test('does not start without its backup', () => {
    const file = stored()
    mkdirSync(`${file}.v1.backup`)
    expect(openDatabase(file, 'write', [first, replaceOwners]).error).toMatch(/backup.*left as it is/)
    expect(contents(file)).toEqual(original)
    expect(readdirSync(dirname(file)).filter((name) => name.endsWith('.partial'))).toEqual([])
  })

  test('is not stopped by a row that had lost its owner before', () => {
    const file = stored()
    const db = new DatabaseSync(file, { enableForeignKeyConstraints: false })
    db.exec("INSERT INTO notes VALUES (2, 'no owner')")
    db.close()
    openDatabase(file, 'write', [first, replaceOwners]).value.close()
    expect(contents(file).version).toBe(2)
  })

  test('is left to the host', () => {
    const file = stored()
    openDatabase(file, 'read', [first, replaceOwners]).value.close()
    expect(contents(file)).toEqual(original)
  })
})
