import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { expect, onTestFinished, test } from 'vitest'
import { openStore } from '#main/store/store.ts'
import { scratchFolder } from '../../support/scratch.ts'

const WORKER = fileURLToPath(new URL('../../../src/main/store/worker.ts', import.meta.url))

test('a read that comes after the close does not open the database again', async () => {
  const store = (await openStore(WORKER, join(scratchFolder(), 'test.db'))).value
  onTestFinished(store.close)
  await store.close()
  expect(await store.read('sessions')).toEqual({ ok: false, error: 'Signalbox is closing.' })
})
