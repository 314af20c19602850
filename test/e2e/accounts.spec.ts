import { join } from 'node:path'
import { AGENTS_BIN } from '../support/claude-env.ts'
import { codexEnv } from '../support/codex-env.ts'
import { claudeAtLimit, claudeLimits, claudeSignIn, codexLimits, inSeconds } from '../support/plan-limits.ts'
import { auditInFull } from './support/audit.ts'
import { expect, test } from './support/machine.ts'

/** The real Claude Code, but for its sign-in, which needs a browser. */
const CLAUDE_WITH_LOGIN = `#!/bin/sh
test "$1 $2" = "auth login" || exec ${join(AGENTS_BIN, 'claude')} "$@"
printf 'Paste the code: '
read -r code
printf '%s' '${claudeSignIn('token-of-work')}' > "$CLAUDE_CONFIG_DIR/.credentials.json"
`

test('a limit is waited for, and left for a new account and then for Codex, and the usage adds up', async ({
  machine,
}) => {
  const reset = inSeconds(3600)
  const isWork = ({ headers }) => headers.authorization === 'Bearer token-of-work'
  machine.script({
    default: [
      (request) =>
        isWork(request) ? { text: 'Mended under work.', headers: claudeLimits(0.42, reset) } : claudeAtLimit(reset),
    ],
    codex: [{ text: 'Codex has it.', headers: codexLimits(0.17, reset) }],
  })
  delete machine.env.ANTHROPIC_API_KEY
  Object.assign(machine.env, { CLAUDE_CODE_OAUTH_TOKEN: 'token-of-default' })
  const path = machine.write('bin/claude', CLAUDE_WITH_LOGIN, { mode: 0o755 })
  machine.settings({
    agents: { claude_local: { path }, codex_local: { env: codexEnv(machine.home, machine.model.url) } },
  })
  const box = await machine.launch(machine.folder, '--prompt', 'Tax by region')
  const { page } = box
  const meters = page.getByRole('region', { name: 'Limits', exact: true }).getByRole('button')
  const row = page.getByRole('button', { name: /^Tax by region/ })

  await expect(page.getByRole('alert')).toContainText(
    /Claude Code has hit a usage limit\. It resets (at|on \w+) \d+:\d\d/,
  )
  await expect(meters).toHaveText([/^Claude Codeuntil /])
  await box.shot('limit')
  await box.button('Wait, and go on then').click()
  await expect(row).toContainText('goes on at')

  await box.button('Another account…').click()
  await box.button('Add an account').click()
  await page.getByLabel('Name').fill('work')
  await box.shot('form')
  await page.keyboard.press('Enter')
  const work = page.getByRole('region', { name: 'work', exact: true })
  await expect(work).toContainText('Paste the code:')
  await expect(work.getByRole('status').first()).toHaveText('Signed out')
  await page.keyboard.type('1234\n')
  await expect(work.getByRole('status').first()).toHaveText('Signed in: max')
  // The terminal covers nothing else.
  await box.button('Add an account').click({ trial: true })
  await box.shot('accounts')

  await row.click()
  await box.button('Another account…').click()
  await box.button('Go on').click()
  await expect(box.transcript).toContainText('Mended under work.')
  await expect(row).toContainText('Claude Code · work')

  await box.button('Agent and account: Claude Code · work').click()
  await page.getByRole('menuitemradio', { name: 'Codex' }).click()
  const brief = page.getByLabel(/^Its brief/)
  await expect(brief).toHaveValue(/> Tax by region/)
  await brief.fill(`${await brief.inputValue()}\n\nUse cents. [[codex]]`)
  await box.shot('brief')
  await box.button('Go on').click()
  await expect(box.transcript).toContainText('Codex has it.')
  await expect(box.transcript).toContainText('Codex goes on from here')
  await expect(meters).toHaveText([/until /, 'Claude Code · work42%', 'Codex17%'])
  await box.shot('continued')

  await meters.last().click()
  await expect(page.getByRole('region', { name: 'Codex', exact: true })).toContainText(
    /5 hours17% used, resets .*, reported just now/,
  )
  await box.button('Group: By Agent').click()
  await page.getByRole('menuitemradio', { name: 'Account' }).click()
  await expect(page.getByRole('row')).toHaveText([
    /^Account/,
    /^Claude Code · work100020\$0\.\d+$/,
    'Codex · default100020unknown',
    /^Total200040\$.* \+ unknown$/,
  ])
  await box.shot('usage')
  await auditInFull(box, 'usage')

  await test.step('the subcommands do the same', async () => {
    const [{ id }] = (await machine.cli('sessions', '--json')).json()
    const back = await machine.cli(
      'continue',
      id.slice(0, 6),
      '--account',
      'WORK',
      '--prompt',
      'Again [[default]]',
      '--wait',
      '--json',
    )
    expect(back.json()).toMatchObject({ id, agent: 'claude_local', account: 'work', answer: 'Mended under work.' })
    const started = await machine.cli('start', '--account', 'work', '--prompt', 'Another', '--wait', '--json')
    expect(started.json()).toMatchObject([{ account: 'work', outcome: 'completed' }])
    const { limits, days } = (await machine.cli('usage', '--json')).json()
    const resetsAt = new Date(reset * 1000).toISOString()
    expect(limits).toContainEqual(
      expect.objectContaining({
        agent: 'claude_local',
        account: 'work',
        window: 'five_hour',
        usedPercent: 42,
        resetsAt,
      }),
    )
    expect(days).toMatchObject([
      { project: machine.folder, agent: 'claude_local', account: 'work', inputTokens: 300, cost: 'reported' },
      { agent: 'codex_local', account: null, model: 'gpt-5.5', outputTokens: 20, costUsd: null, cost: 'unknown' },
    ])
  })
})
