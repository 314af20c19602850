import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { KEPT_UP, watchResting } from '#main/host/sessions/resting.ts'
import { IS_FULL } from '../../support/full.ts'
import { NODE } from '../../support/plain-node.ts'
import { until } from '../../support/services.ts'
import { bash, CLAUDE, startAgents } from '../accounts/harness.ts'

const AGENT = { command: [NODE, join(import.meta.dirname, '../../support/streaming-agent.mjs')], protocol: 'acp' }

test('in a crowd, an agent that would lose nothing is put away, and starts again while the user types', async () => {
  const done = { text: 'Done.' }
  const wakeUp = { name: 'CronCreate', input: { cron: '0 0 1 6 *', prompt: 'Look again.' } }
  const scripts = {
    plain: [bash('true'), done],
    server: [bash('nohup sleep 600 >/dev/null 2>&1 &'), done],
    later: [{ tools: [wakeUp] }, done],
    tmp: [bash('echo 1 > /tmp/report.json'), done],
    tmpdir: [bash('echo 1 > "$TMPDIR/report.json"'), done],
    next: [done],
  }
  const host = await startAgents(scripts, {}, { other: AGENT })
  const services = host.services()
  const resting = watchResting(services, 100)
  onTestFinished(resting.close)
  const isUp = (id) => services.sessions.get(id).value.hasProcess()
  async function rest(agent, prompt, mode = 'auto') {
    const id = await host.start(agent, prompt, { mode })
    await host.rested(id)
    return id
  }

  const reasonsToStay = IS_FULL ? ['server', 'later', 'tmp', 'tmpdir'] : ['server']
  const kept = await Promise.all(reasonsToStay.map((name) => rest(CLAUDE, `[[${name}]]`)))
  const plain = await rest(CLAUDE, 'The word is marmalade [[plain]]')
  const shown = host.items(plain)
  const crowd = await Promise.all(Array.from({ length: KEPT_UP }, () => rest('other', 'say=hello', 'ask')))
  await until(() => isUp(plain)).toBe(false)
  expect([...kept, ...crowd].filter((id) => !isUp(id))).toEqual([])
  expect([resting.isPutAway(plain), host.view(plain).status]).toEqual([true, 'idle'])

  resting.expectPrompt(plain)
  await until(() => host.view(plain).live.confined).toBe(true)
  await until(() => crowd.filter(isUp).length).toBe(KEPT_UP - 1)
  expect(host.items(plain)).toEqual(shown)
  await host.send(plain, 'What was it? [[next]]')
  await host.rested(plain)
  expect(host.model.requests.at(-1).raw).toContain('marmalade')
})
