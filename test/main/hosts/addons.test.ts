import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { openDesk } from '../../support/desk.ts'
import { farMachine } from '../../support/far-host.ts'
import { CAN_HOST } from '../../support/far-machine.ts'
import { IS_FULL } from '../../support/full.ts'
import { startOwner, until } from '../../support/services.ts'

const STARTERS = join(import.meta.dirname, '../../../resources/addon-starters')

test.runIf(CAN_HOST && IS_FULL).each([
  ['line-agent', 'parser.js'],
  ['adapter', 'adapter.mjs'],
])('a %s that only another host has takes its turns there', async (kind, own) => {
  const far = await farMachine('command')
  for (const file of ['addon.json', 'agent.mjs', own]) {
    far.write(`.config/signalbox/addons/starter/${file}`, readFileSync(join(STARTERS, kind, file)))
  }
  far.write('shop/README.md', '')
  const desk = await openDesk(await startOwner({}), { devbox: far.settings })
  await desk.reaches('connected')
  const folder = `devbox:${join(far.home, 'shop')}`
  const { id } = await desk.must('createSession', { agent: 'my-agent', folder, prompt: 'One\ntwo' })
  await until(() => desk.sessions.get(id)).toMatchObject({ status: 'idle', usage: { inputTokens: 2 } })
  const rows = await desk.follow(id)
  await until(() => rows().at(-1)?.kind).toBe('turn')
  expect(rows().at(-2)).toMatchObject({ kind: 'assistant', text: expect.stringContaining('You said:\n\nOne\ntwo') })
})
