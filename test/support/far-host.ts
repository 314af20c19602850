// What vitest needs to use another machine: the real build, and a tunnel to it.

import { chmodSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { onTestFinished } from 'vitest'
import { expectationsOf } from '#main/client/remote/remote-client.ts'
import { openTunnel } from '#main/client/remote/tunnel.ts'
import { createCredentials } from '#main/host/projects/forge/credentials.ts'
import { bundleAt } from '#main/system/bundle.ts'
import { ensureBuild } from '../../scripts/lib/build.js'
import { startFarMachine } from './far-machine.ts'

const OUT = process.env.SIGNALBOX_OUT_DIR
const bundle = bundleAt(join(OUT, 'main'))

/** What is uploaded is the build itself. */
export async function builtBundle() {
  await ensureBuild(OUT)
  return bundle
}

export const BASIC_ENV = { PATH: '/usr/bin:/bin', HOME: process.env.HOME }

export async function farMachine(transport, options) {
  const far = await startFarMachine(transport, options)
  onTestFinished(far.dispose)
  return far
}

export async function tryTunnel(far, options = {}) {
  const { script } = await builtBundle()
  const opened = await openTunnel(far.settings, {
    bundle,
    env: BASIC_ENV,
    credentials: createCredentials(script('askpass')),
    signal: new AbortController().signal,
    onProgress() {},
    ...options,
  })
  if (opened.ok) onTestFinished(opened.value.close)
  return opened
}

/** Gives the value of a result that has to be a success. */
export function must(result) {
  if (!result.ok) throw new Error(result.error.problem ?? result.error)
  return result.value
}

const expectations = expectationsOf('devbox', (own) => own)

export const connectThrough = async (tunnel, kind = 'app') => must(await tunnel.connect(kind, expectations))

/** Reaches the host of `data`, which is in this process, the long way. Gives the function that connects a client. */
export async function tunnelTo(data, transport) {
  const far = await farMachine(transport)
  const address = readFileSync(join(data, 'host.json'), 'utf8')
  far.write('.local/share/signalbox/host.json', address)
  const socket = JSON.parse(address).address
  chmodSync(socket, 0o777)
  for (let folder = dirname(socket); /\/sb-/.test(folder); folder = dirname(folder)) chmodSync(folder, 0o711)
  const tunnel = must(await tryTunnel(far))
  return async ({ kind }) => ({ value: (await connectThrough(tunnel, kind)).client })
}

/** Settings for an agent over there that is one of the scripts in test/support. */
export const farAgent = (far, script, more = {}) => ({
  command: [far.node, far.there(join(import.meta.dirname, script))],
  ...more,
})
