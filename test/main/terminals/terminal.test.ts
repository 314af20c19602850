import { createHash } from 'node:crypto'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { MAX_INPUT_CHARS } from '#core/terminal.ts'
import { PAUSE_CHARS } from '#main/host/sessions/terminals/flow.ts'
import { createTerminal } from '#main/host/sessions/terminals/terminal.ts'
import { processesIn } from '../../support/processes-in.ts'
import { scratchFolder } from '../../support/scratch.ts'
import { until } from '../../support/services.ts'
import { program, run, sh } from './harness.ts'

const BASH = ['/bin/bash', '--norc']

const BATCHES_OF_TEN = process.env.SIGNALBOX_TEST_FULL ? 10 : 2

test('programs that print 20 kB and exit at once lose nothing', async () => {
  const expected = Array.from({ length: 400 }, (_, n) => `${n} é漢 `.padEnd(50, '.'))
  const file = join(scratchFolder(), 'text')
  writeFileSync(file, expected.join('\n'))
  for (let batch = 0; batch < BATCHES_OF_TEN; batch++) {
    const runs = Array.from({ length: 10 }, async (_, code) => {
      const terminal = await sh(`cat ${file}; exit ${code}`)
      expect(await terminal.exited).toEqual({ code })
      expect(await terminal.lines()).toEqual(expected)
    })
    await Promise.all(runs)
  }
})

test('a program that exits while its output is paused loses nothing', async () => {
  const terminal = await sh(
    `read go; head -c ${PAUSE_CHARS} /dev/zero | tr '\\0' x; read go; printf '\\nlast words'; touch done`,
  )
  let received = ''
  terminal.watch((update) => {
    received += update.text ?? ''
  })
  terminal.write('\r')
  await until(() => received.length).toBeGreaterThan(PAUSE_CHARS)
  terminal.write('\r')
  await until(() => existsSync(join(terminal.home, 'done'))).toBe(true)
  terminal.acknowledge(received.length)
  await terminal.exited
  expect((await terminal.lines()).at(-1)).toBe('last words')
})

test('a flood stops near the limit when nothing is acknowledged, and Ctrl+C ends it', async () => {
  const terminal = await run(['/usr/bin/yes'])
  let chars = 0
  await new Promise((dropped) =>
    terminal.watch((update) => {
      chars += update.text?.length ?? 0
      if (update.type === 'dropped') dropped()
    }),
  )
  expect(chars).toBeGreaterThan(PAUSE_CHARS)
  expect(chars).toBeLessThan(2 * PAUSE_CHARS)
  terminal.write('\x03')
  expect(await terminal.exited).toEqual({ code: 130 })
})

test('a hidden program runs to its end, and its queries are answered in order', async () => {
  const flood = await sh('seq 200000')
  await flood.exited
  expect((await flood.lines()).at(-1)).toBe('200000')

  const asker = await program(['record', JSON.stringify('ab\x1b[6n\x1b]11;?\x07\x1b]52;c;?\x07\x1b[c')])
  await until(asker.lines).toEqual(['abrecording'])
  await until(() => readFileSync(join(asker.home, 'input'), 'utf8')).toBe(
    '\x1b[1;3R\x1b]11;rgb:1313/1414/1717\x1b\\\x1b[?1;2c',
  )
})

test('a character that is split between reads is decoded whole', async () => {
  const terminal = await sh(`stty -echo; printf 'a\\360\\237'; read go; printf '\\231\\202b'`)
  await until(terminal.lines).toEqual(['a'])
  terminal.write('\r')
  await terminal.exited
  expect(await terminal.lines()).toEqual(['a🙂b'])
})

test('a long text is entered whole, and input that is never read is refused at a limit', async () => {
  const text = 'é & %PATH% 🙂\n'.repeat(20_000)
  const reader = await program(['paste'])
  await until(reader.lines).toContain('waiting for a paste')
  reader.enter(text)
  const typed = `\x1b[200~${text.replaceAll('\n', '\r')}\x1b[201~`
  await until(reader.lines).toContain(createHash('sha1').update(typed).digest('hex'))

  const deaf = await sh('stty raw -echo; echo ready; sleep 600')
  await until(deaf.lines).toContain('ready')
  const answers = [1, 2, 3, 4].map(() => deaf.write('x'.repeat(MAX_INPUT_CHARS)))
  expect(answers.map(({ error }) => error)).toEqual([
    undefined,
    undefined,
    undefined,
    expect.stringContaining('not reading'),
  ])
})

test('arguments arrive as they are, and the program has the terminal’s size and description', async () => {
  const script = 'stty size; echo "$1|$2|$TERM $COLORTERM $TMUX$COLUMNS."'
  const env = { PATH: '/usr/bin:/bin', TMUX: 'outer', COLUMNS: '7', TERM: 'dumb' }
  const terminal = await run(['/bin/sh', '-c', script, 'sh', '$(echo a) "b"', ''], { env, size: { cols: 90, rows: 7 } })
  await terminal.exited
  expect(await terminal.lines()).toEqual(['7 90', '$(echo a) "b"||xterm-256color truecolor .'])
})

test('a shell has job control, tells what it runs, and reports a kill', async () => {
  let activity = {}
  const shell = await run(BASH, {
    onActivity(now) {
      activity = now
    },
  })
  shell.enter('sleep 600')
  await until(() => activity).toEqual({ name: 'sleep 600', busy: true })
  shell.write('\x1a')
  await until(() => activity).toEqual({ name: 'sleep 600', busy: false })
  shell.enter(`printf '\\e]0;My title\\a'; fg`)
  await until(() => activity).toEqual({ name: 'My title', busy: true })
  shell.write('\x03')
  await until(() => activity.busy).toBe(false)
  shell.enter('echo last; kill -KILL $$')
  expect(await shell.exited).toEqual({ code: 137 })
  expect(await shell.lines()).toContain('last')
})

test('stopping ends children that left the session, cleared their environment or ignore signals', async () => {
  const shell = await run(BASH)
  shell.enter(`(setsid sleep 601 &); (env -i HOME=$HOME nohup sleep 602 &); sh -c 'trap "" HUP TERM; sleep 603'`)
  await until(() => processesIn(shell.home)).toEqual(expect.arrayContaining(['sleep 601', 'sleep 602', 'sleep 603']))
  shell.stop()
  await shell.exited
  expect(processesIn(shell.home)).toEqual([])
})

test('a missing folder or program is named', async () => {
  const cwd = scratchFolder()
  const launch = (file, cwd) => createTerminal({ executable: { file, args: [] }, cwd, env: {} })
  expect((await launch('/bin/sh', join(cwd, 'gone'))).error).toContain(`${cwd}/gone does not exist`)
  expect((await launch('nothing', cwd)).error).toContain(`${cwd}/nothing does not exist`)
})
