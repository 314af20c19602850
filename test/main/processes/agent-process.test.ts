import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, describe, expect, test, vi } from 'vitest'
import { MAX_LINE_BYTES } from '#core/log.ts'
import { spawnAgent } from '#main/host/processes/agent-process.ts'
import { fakeEnv, optionsFor, scratchFolder, startFake, until, writeScript } from './harness.ts'

const QUICK_EXITS = process.env.SIGNALBOX_TEST_FULL === '1' ? 100 : 12
const numbersOf = (texts) => texts.map((text) => Number.parseInt(text, 10))
const upTo = (count) => Array.from({ length: count }, (_, number) => number)
const shell = (script) => ({ executable: { file: '/bin/sh', args: ['-c', script] } })

afterEach(() => vi.unstubAllEnvs())

describe('starting', () => {
  test('the agent gets its arguments, its folder, and exactly its environment plus the run id', async () => {
    const cwd = scratchFolder()
    const env = { ...fakeEnv, KEY: 'two\nlines \u2028 é' }
    const note = `note=a "b" & %PATH% $HOME\n${'é'.repeat(40_000)}`
    const { agent, texts } = await startFake(['describe', note], { cwd, env })
    await agent.exited
    const seen = JSON.parse(texts()[0])
    expect(seen).toMatchObject({ cwd, args: ['describe', note] })
    delete seen.env.__CF_USER_TEXT_ENCODING // macOS adds it inside the process.
    expect(seen.env).toEqual({ ...env, SIGNALBOX_RUN_ID: expect.any(String) })
  })

  test("the agent has a terminal, but not on its streams, and is not on the relay's command line", async () => {
    const script =
      'head -c 300000 /dev/zero >/dev/tty && echo tty; [ -t 0 -o -t 1 -o -t 2 ]; echo $?; ps -ww -o args= -p $PPID'
    const { agent, texts } = await startFake([], shell(script))
    await agent.exited
    expect(texts()).toEqual(['tty', '1', expect.stringMatching(/relay\.mjs$/)])
  })

  test('no callback fires before the caller has the process', async () => {
    let mine = false
    const calls = []
    const result = await spawnAgent(optionsFor([], { ...shell('echo early'), onLines: () => calls.push(mine) }))
    mine = true
    await result.value.exited
    expect(calls).toEqual([true])
  })

  test('a temporary folder too deep for a socket does no harm', async () => {
    const cwd = scratchFolder()
    const deep = join(cwd, 'é'.repeat(60))
    writeScript(join(deep, 'other'), '')
    vi.stubEnv('TMPDIR', deep)
    const { agent, texts } = await startFake(['print=hello'], { cwd })
    await agent.exited
    expect(texts()).toEqual(['hello'])
  })

  const program = (file) => ({ executable: { file, args: [] } })
  test.each([
    ['a missing folder', (at) => ({ cwd: join(at, 'gone') }), /folder .*gone does not exist/],
    ['a file as the folder', (at) => ({ cwd: writeScript(join(at, 'file'), '') }), /file is not a folder/],
    ['a missing program', (at) => program(join(at, 'gone')), /gone does not exist\. Install/],
    ['a folder as the program', (at) => program(at), /is not a program/],
    ['no execute bit', (at) => program(writeScript(join(at, 'plain'), '', 0o644)), /plain is not executable/],
    ['a missing interpreter', (at) => program(writeScript(join(at, 'a'), '#!/no/such\n')), /needs an interpreter/],
    ['an oversized argument', () => ({ args: ['x'.repeat(4_000_000)] }), /larger than the system allows/],
    ['a NUL in an argument', () => ({ args: ['a\0b'] }), /could not be started .*null bytes/],
    ['a missing relay', (at) => ({ relayScript: join(at, 'relay.js') }), /relay .* code 1 [\s\S]*Cannot find module/],
  ])('%s is explained, and leaves no socket behind', async (_name, change, message) => {
    const options = optionsFor([], change(scratchFolder()))
    const temporary = scratchFolder()
    vi.stubEnv('TMPDIR', temporary)
    expect(await spawnAgent(options)).toEqual({ ok: false, error: expect.stringMatching(message) })
    expect(readdirSync(temporary)).toEqual([])
  })
})

describe('bytes', () => {
  test('a 10 MB line passes intact both ways', async () => {
    const big = '\u0003\u0004\r\u001b[0m€😀\u2028xy'.repeat(560_000)
    expect(Buffer.byteLength(big)).toBeGreaterThan(10 * 2 ** 20)
    const { agent, texts } = await startFake(['echo'])
    agent.write(big)
    agent.write('next')
    await until(() => expect(texts()).toHaveLength(2))
    expect(texts().map((text) => (text === big ? 'intact' : text.slice(0, 50)))).toEqual(['intact', 'next'])
  })

  test('a line past the limit is reported before it ends, once, and the next is read', async () => {
    const script = `echo before; head -c ${MAX_LINE_BYTES + 1} /dev/zero; read _; head -c 999999 /dev/zero; echo; echo after`
    const { agent, texts, overflows } = await startFake([], shell(script))
    await until(() => expect(overflows).toHaveLength(1))
    agent.write('go on')
    await agent.exited
    expect(overflows).toEqual([{ stream: 'stdout', bytes: MAX_LINE_BYTES + 1 }])
    expect(texts()).toEqual(['before', 'after'])
  })

  test('stderr stays apart, and binary data and an unfinished line are kept', async () => {
    const { agent, lines } = await startFake(['warn=careful', 'binary=ff00610d0a6f6b', 'exit=3'])
    expect(await agent.exited).toEqual({ code: 3 })
    expect(lines).toEqual({
      stdout: [
        { text: '\ufffd\0a\r', bytes: new Uint8Array([0xff, 0, 0x61, 0x0d]) },
        { text: 'ok', unterminated: true },
      ],
      stderr: [{ text: 'careful' }],
    })
  })

  test(`${QUICK_EXITS} agents that print and exit at once lose no tail`, { timeout: 240_000 }, async () => {
    for (let done = 0; done < QUICK_EXITS; done += 4) {
      const runs = [20_000, 20_001, 200_000, 900_000].map(async (bytes) => {
        const { agent, texts } = await startFake([], shell(`head -c ${bytes} /dev/zero; echo; echo end; echo last >&2`))
        await agent.exited
        expect([texts()[0].length, texts()[1], texts('stderr')]).toEqual([bytes, 'end', ['last']])
      })
      await Promise.all(runs)
    }
  })
})

describe('back-pressure', () => {
  test('a paused agent is stalled while an equal one finishes, then goes on with nothing lost', async () => {
    const progress = join(scratchFolder(), 'progress')
    const { agent, texts } = await startFake([`progress=${progress}`, 'flood=30000'])
    agent.pause()
    await until(() => expect(readFileSync(progress, 'utf8')).not.toBe(''))
    const yardstick = await startFake(['flood=30000'])
    await yardstick.agent.exited

    expect(texts()).toEqual([])
    expect(Number(readFileSync(progress, 'utf8'))).toBeLessThan(3000)
    agent.resume()
    await agent.exited
    expect(numbersOf(texts())).toEqual(upTo(30_000))
  })

  test('an agent that exits while paused keeps its output until it is read', async () => {
    const marker = join(scratchFolder(), 'done')
    const { agent, texts } = await startFake([`progress=${marker}`, 'flood=101'])
    agent.pause()
    const exited = vi.fn()
    agent.exited.then(exited)
    await until(() => expect(readFileSync(marker, 'utf8')).toBe('100'))
    await (await startFake([])).agent.exited

    expect(exited).not.toHaveBeenCalled()
    agent.resume()
    await agent.exited
    expect(numbersOf(texts())).toEqual(upTo(101))
  })

  test('input is refused with a reason when it is too long, piles up unread, or comes after the exit', async () => {
    const { agent } = await startFake(['hang'])
    expect(agent.write('é'.repeat(MAX_LINE_BYTES / 2 + 1)).error).toMatch(/larger than 64 MB/)
    const line = 'x'.repeat(MAX_LINE_BYTES * 0.75)
    expect([agent.write(line).ok, agent.write(line).ok]).toEqual([true, true])
    expect(agent.write(line).error).toMatch(/not reading its input/)
    agent.stop()
    await agent.exited
    expect(agent.write('late').error).toMatch(/no longer takes input/)
  })

  test('an agent that closes its input can still be written to and heard', async () => {
    const flag = join(scratchFolder(), 'flag')
    const script = `exec <&-; echo closed; until [ -e ${flag} ]; do sleep 0.05; done; echo alive`
    const { agent, texts, printed } = await startFake([], shell(script))
    await printed('closed')
    agent.write('x'.repeat(2_000_000))
    writeScript(flag, '')
    expect(await agent.exited).toEqual({ code: 0 })
    expect(texts()).toEqual(['closed', 'alive'])
  })
})
