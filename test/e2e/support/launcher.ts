import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { chromium, expect } from '@playwright/test'
import { windowParts } from './window.ts'

/** Starts the app as a user's shell would, and lets `work` use its window. Gives the launcher's exit code. */
export async function throughLauncher([program, ...args], { connectAfter, ...options }, work) {
  const launcher = spawn(program, [...args, '--remote-debugging-port=0'], options)
  const exited = once(launcher, 'exit')
  let printed = ''
  launcher.stderr.on('data', (chunk) => {
    printed += chunk
  })
  try {
    await connectAfter
    await expect.poll(() => printed, { timeout: 60_000 }).toMatch(/ws:\S+\n/)
    const [context] = (await chromium.connectOverCDP(printed.match(/ws:\S+/)[0])).contexts()
    await work(windowParts(context.pages()[0] ?? (await context.waitForEvent('page'))))
  } finally {
    launcher.kill('SIGTERM')
    await exited
  }
  const [code, signal] = await exited
  return signal ?? code
}
