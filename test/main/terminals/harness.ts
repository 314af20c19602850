import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { createScreen } from '#main/host/sessions/terminals/screen.ts'
import { createTerminal } from '#main/host/sessions/terminals/terminal.ts'
import { scratchFolder } from '../../support/scratch.ts'

const PROGRAMS = join(import.meta.dirname, 'programs.mjs')

export function emptyScreen(size = { cols: 80, rows: 24 }, more = {}) {
  const screen = createScreen({ size, palette: () => undefined, onReply() {}, onDrawn() {}, ...more })
  return {
    ...screen,
    async draw(text) {
      screen.write(text)
      await screen.settled()
    },
  }
}

/** What a page that attached now would show, a string for each row. */
async function linesOf(source) {
  const screen = emptyScreen()
  source.watch((update) => {
    if (update.type === 'size') screen.terminal.resize(update.size.cols, update.size.rows)
    if (update.type === 'output') screen.write(update.text)
  })
  source.watch(undefined)
  await screen.settled()
  const { active } = screen.terminal.buffer
  const lines = Array.from({ length: active.length }, (_, y) => active.getLine(y).translateToString(true))
  return lines.join('\n').trimEnd().split('\n')
}

export async function run([file, ...args], more = {}) {
  const home = scratchFolder()
  const env = { HOME: home, PATH: '/usr/bin:/bin', LANG: 'C.UTF-8', ELECTRON_RUN_AS_NODE: '1' }
  const created = await createTerminal({ executable: { file, args }, cwd: home, env, ...more })
  if (!created.ok) throw new Error(created.error)
  const terminal = created.value
  onTestFinished(async () => {
    terminal.stop()
    await terminal.exited
  })
  return { ...terminal, home, lines: () => linesOf(terminal) }
}

export const sh = (script, more) => run(['/bin/sh', '-c', script], more)
export const program = (args, more) => run([process.execPath, PROGRAMS, ...args], more)
