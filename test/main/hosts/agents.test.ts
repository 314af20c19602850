import { existsSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { DONE, startSite } from '../../adapters/conformance/harness.ts'
import { claude, PROFILES } from '../../adapters/conformance/profiles.ts'
import { openDesk } from '../../support/desk.ts'
import { farMachine } from '../../support/far-host.ts'
import { CAN_HOST } from '../../support/far-machine.ts'
import { IS_FULL } from '../../support/full.ts'
import { startModelServer } from '../../support/model-server/index.ts'
import { startOwner, until } from '../../support/services.ts'

/** A session of a real CLI behind sshd, whose model runs this command and is then done. */
async function startThere(profile, command, mode) {
  const far = await farMachine('ssh')
  const model = await startModelServer({ default: [profile.shell(command), DONE] })
  onTestFinished(model.close)
  const own = profile.env(far.home, model.url)
  const PATH = [far.at('bin'), ...own.PATH.split(':').map(far.there)].join(':')
  const env = { ...own, PATH, HTTPS_PROXY: (await startSite()).url, NO_PROXY: '127.0.0.1,localhost' }
  const folder = join(far.home, 'shop')
  mkdirSync(folder)
  far.configure({ agents: { [profile.type]: { env } } })
  const desk = await openDesk(await startOwner({}), { devbox: far.settings })
  await desk.reaches('connected')
  const request = { agent: profile.type, folder: `devbox:${folder}`, mode, prompt: 'Go on.' }
  const { id: session } = await desk.must('createSession', request)
  const rows = await desk.follow(session)
  const ended = () =>
    until(() => desk.sessions.get(session).failure ?? rows().at(-1)).toMatchObject({ outcome: 'completed' })
  return { far, folder, desk, session, rows, ended }
}

describe.runIf(IS_FULL && CAN_HOST)('on another machine', () => {
  test.each(PROFILES.slice(1))('$type asks before a command, and runs it there', async (profile) => {
    const { folder, desk, session, ended } = await startThere(profile, 'touch made.txt', 'ask')
    await until(() => desk.sessions.get(session)).toMatchObject({ status: 'waiting' })
    const [{ id: approval }] = desk.sessions.get(session).approvals
    await desk.must('answer', { id: 'a', session, approval, reply: { verdict: 'allow' } })
    await ended()
    expect(existsSync(join(folder, 'made.txt'))).toBe(true)
  })

  test('the sandbox confines an agent in auto', async () => {
    const { far, folder, ended } = await startThere(claude, 'touch made.txt; sh -c "touch ~/outside.txt"', 'auto')
    await ended()
    expect([existsSync(join(folder, 'made.txt')), existsSync(join(far.home, 'outside.txt'))]).toEqual([true, false])
  })

  test('an agent’s own interface opens in a terminal', async () => {
    const { far, folder, desk, session, ended } = await startThere(claude, 'ls', 'ask')
    await ended()
    await until(() => desk.sessions.get(session).status).toBe('idle')
    const known = {
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: ['dummy-key'], rejected: [] },
      projects: { [folder]: { hasTrustDialogAccepted: true } },
    }
    // The agent's process writes that file as it ends.
    await desk.must('archiveSession', { session, archived: true })
    await desk.must('archiveSession', { session, archived: false })
    far.write('.claude.json', JSON.stringify(known))
    await desk.must('handOver', { session, purpose: 'conversation' })
    await desk.must('attachTerminal', { terminal: session, view: 'own', size: { cols: 100, rows: 30 } })
    await until(() => JSON.stringify(desk.heard('terminal'))).toContain('Done.')
    await desk.must('takeBack', { session })
    await until(() => desk.sessions.get(session).handoff).toBeUndefined()
  })
})
