import { execFileSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { IS_FULL } from '../support/full.ts'
import { query, whileLocked } from './support/database.ts'
import { expect, FAKE_AGENT, test } from './support/machine.ts'

const numbersIn = (text) => [...text.matchAll(/w(\d+)t\d{13}/g)].map(([, number]) => Number(number))
const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1)

test('a turn loses nothing to a dead store worker, a full disk or a lock', async ({ machine }) => {
  machine.streamingAgent()
  const box = await machine.launch(machine.folder, '--agent', 'streaming', '--prompt', 'stream=100000@50')
  const shown = async () => numbersIn((await box.transcript.textContent()) ?? '').at(-1) ?? 0
  const goesOn = async () => expect.poll(shown).toBeGreaterThan((await shown()) + 10)
  const trouble = box.page.getByRole('alert').filter({ hasText: 'cannot save' })
  await goesOn()

  await test.step('the store worker dies with a batch in hand', async () => {
    await box.app.evaluate(() => {
      const { prototype } = process.getBuiltinModule('node:worker_threads').Worker
      const { postMessage } = prototype
      return new Promise((resolve) => {
        prototype.postMessage = function (call, ...rest) {
          postMessage.call(this, call, ...rest)
          if (call.method !== 'commit') return
          prototype.postMessage = postMessage
          resolve(this.terminate())
        }
      })
    })
    await goesOn()
    await expect(trouble).toBeHidden()
  })

  await test.step('no file can be written', async () => {
    // A limit on this one process stands for the disk.
    const limitFiles = (bytes) => execFileSync('prlimit', [`--pid=${box.app.process().pid}`, `--fsize=${bytes}:`])
    limitFiles(0)
    await expect(trouble).toContainText('nothing is lost')
    await box.shot('full-disk')
    limitFiles('unlimited')
    await expect(trouble).toBeHidden()
    await goesOn()
  })

  // A lock shows only after the store has waited for it, and then takes the path of a full disk.
  if (IS_FULL) {
    await test.step('another program locks the database', async () => {
      await whileLocked(machine, () => expect(trouble).toContainText('locked'))
      await expect(trouble).toBeHidden()
      await goesOn()
    })
  }

  await box.composer.press('Escape')
  await expect(box.turns).toHaveCount(1)
  const [{ id }] = (await machine.cli('sessions', '--json')).json()
  const every = upTo(await shown())
  expect(numbersIn(await box.transcript.textContent())).toEqual(every)
  expect(numbersIn((await machine.cli('export', id, '--format', 'raw')).stdout)).toEqual(every)
})

test('a database that is damaged, newer or locked is reported, left alone, and opens once it can', {
  tag: '@full',
}, async ({ machine }) => {
  machine.fakeClaude('echo')
  await machine.cli('start', '--prompt', 'Hello')
  await machine.endHost('SIGTERM')
  const good = readFileSync(machine.database)
  await query(machine, 'PRAGMA user_version = 1000')
  const newer = readFileSync(machine.database)
  writeFileSync(machine.database, 'damaged'.repeat(1000))

  const { page, button, sidebar } = await machine.launch()
  await expect(page.getByText(/could not be opened .* left as it is/)).toBeVisible()
  expect(readFileSync(machine.database, 'utf8')).toBe('damaged'.repeat(1000))

  writeFileSync(machine.database, newer)
  await button('Try again').click()
  await expect(page.getByText(/newer Signalbox.* left as it is/)).toBeVisible()
  expect(readFileSync(machine.database).equals(newer)).toBe(true)

  writeFileSync(machine.database, good)
  await whileLocked(machine, async () => {
    await button('Try again').click()
    await expect(page.getByText(/database is locked.* no other program/)).toBeVisible()
  })
  await button('Try again').click()
  await expect(sidebar).toContainText('storefront')
})

test('binary output is kept exactly, and a flood is stopped from the window', { tag: '@full' }, async ({ machine }) => {
  const everyByte = Buffer.from(upTo(256).map((byte) => byte - 1))
  // 300 MB at most, if nothing stops it.
  const steps = ['wait', `binary=${everyByte.toString('hex')}0a`, 'print=readable', 'wait', 'flood=300000', 'print=end']
  machine.settings({ agents: { noisy: { command: [process.execPath, FAKE_AGENT, ...steps] } } })
  const box = await machine.launch(machine.folder, '--agent', 'noisy', '--prompt', 'Go')
  await expect(box.transcript).toContainText('readable')

  await box.send('More')
  await expect(box.transcript).toContainText(/\d{4} \.{20}/)
  await box.page.getByRole('button', { name: /^Stop/ }).click()
  await expect(box.transcript).toContainText('Stop')

  const [{ id }] = (await machine.cli('sessions', '--json')).json()
  const { bytes } = await machine.cli('export', id, '--format', 'raw')
  expect(bytes.subarray(0, 256).equals(everyByte)).toBe(true)
  const lines = bytes.subarray(257).toString().split('\n').slice(1, -1)
  expect(lines.length).toBeLessThan(300_000)
  expect(lines.findIndex((line, index) => !line.startsWith(`${index} `))).toBe(-1)
})
