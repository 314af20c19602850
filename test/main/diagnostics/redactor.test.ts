import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { createRedactor } from '#main/system/diagnostics/redactor.ts'

const { redact } = createRedactor('/home/me')
const FILLER = 'a1B2'.repeat(6)

test.each([
  [`invalid x-api-key sk-ant-${FILLER}.`, 'invalid x-api-key [hidden]'],
  [`ghp_${FILLER} and AIza${FILLER}`, '[hidden] and [hidden]'],
  [`Authorization: Bearer ${FILLER}`, 'Authorization: Bearer [hidden]'],
  ['https://me:p@ss@localhost/v1', 'https://[hidden]@localhost/v1'],
  [`GET /v1?key=${FILLER}&alt=sse`, 'GET /v1?key=[hidden]&alt=sse'],
  [`{"apiKey": "${FILLER}", "n": 1}`, '{"apiKey": "[hidden]", "n": 1}'],
  [`{\\"password\\":\\"${FILLER}\\"}`, '{\\"password\\":\\"[hidden]\\"}'],
  [`agent --api-key ${FILLER} --fast`, 'agent --api-key [hidden] --fast'],
  [`-----BEGIN RSA PRIVATE KEY-----\n${FILLER}\n-----END`, '-----BEGIN RSA PRIVATE KEY-----[hidden]-----END'],
  ['at file:///home/me/a.js, in /home/me.', 'at file://~/a.js, in ~.'],
])('%j is shown as %j', (text, shown) => {
  expect(redact(text)).toBe(shown)
})

test.each([
  '/home/meg and /mnt/home/me and /home/me.old',
  'Unexpected token } in settings.json',
  'npm install -g @anthropic-ai/claude-code',
  'at file:///app/node_modules/@scope/task-runner-with-a-long-name/index.js',
])('%j is left as it is', (text) => {
  expect(redact(text)).toBe(text)
})

test('a Windows home folder is shortened too', () => {
  expect(createRedactor('C:\\Users\\Zoë (work)').redact('in C:\\Users\\Zoë (work)\\x')).toBe('in ~\\x')
})

test('only the variables that hold secrets are learnt', () => {
  const redactor = createRedactor('/')
  redactor.learn({ MY_TOKEN: 'first-value', db_password: 'first-value-longer', USE_KEY: 'true', LANG: 'en_GB.UTF-8' })
  redactor.learn({ SSH_AUTH_SOCK: '/run/agent.sock', GIT_AUTHOR_NAME: 'the author' })
  expect(redactor.redact('first-value-longer first-value true en_GB.UTF-8 /run/agent.sock the author')).toBe(
    '[hidden] [hidden] true en_GB.UTF-8 /run/agent.sock the author',
  )
})

test('a learnt secret is hidden whatever it is made of and wherever it stands', async () => {
  const secrets = fc.string({ minLength: 8 }).map((text) => `x${text}x`)
  await fc.assert(
    fc.property(secrets, fc.string(), fc.string(), (secret, before, after) => {
      const redactor = createRedactor('/home/me')
      redactor.learn({ API_KEY: secret })
      expect(redactor.redact(before + secret + after)).not.toContain(secret)
    }),
    { seed: 1 },
  )
})
