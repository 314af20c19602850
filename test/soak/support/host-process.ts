// The built host, as a process of its own in a scratch home.

import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { onTestFinished } from 'vitest'
import { SERVE_FLAG } from '#main/client/serve-flag.ts'
import { connectBySocket } from '#main/client/socket.ts'
import { pathsFor } from '#main/system/paths.ts'
import { builtBundle, must } from '../../support/far-host.ts'
import { NODE } from '../../support/plain-node.ts'
import { listProcessesIn } from '../../support/processes-in.ts'
import { scratchFolder } from '../../support/scratch.ts'
import { waitFor } from './kills.ts'
import { settingsWith } from './rig.ts'

export const SETTINGS = settingsWith((script) => [NODE, join(import.meta.dirname, '../../support', script)])

export function query(file, sql) {
  const db = new DatabaseSync(file, { readOnly: true, timeout: 30_000 })
  try {
    return db.prepare(sql).all()
  } finally {
    db.close()
  }
}

export function expectSound(database) {
  const checks =
    'SELECT integrity_check AS found FROM pragma_integrity_check UNION ALL SELECT "table" FROM pragma_foreign_key_check'
  assert.deepEqual(
    query(database, checks).map(({ found }) => found),
    ['ok'],
  )
}

export function signal(pid, name) {
  try {
    return process.kill(pid, name)
  } catch {
    return false
  }
}

/** `settings` may be a function of the home folder. */
export async function prepareHost(settings = SETTINGS) {
  const bundle = await builtBundle()
  const home = scratchFolder()
  const paths = pathsFor({}, process.platform, home)
  for (const folder of [paths.config, paths.data, join(home, 'tmp')]) mkdirSync(folder, { recursive: true })
  writeFileSync(paths.settings, JSON.stringify(typeof settings === 'function' ? settings(home) : settings))
  const { PATH, NODE_COMPILE_CACHE } = process.env
  const env = { HOME: home, TMPDIR: join(home, 'tmp'), SHELL: '/bin/sh', PATH, NODE_COMPILE_CACHE }

  function allEnded() {
    return waitFor(
      () => `these to end: ${JSON.stringify(listProcessesIn(home))}`,
      () => listProcessesIn(home).length === 0,
    )
  }
  onTestFinished(() => {
    for (const { pid } of listProcessesIn(home)) signal(pid, 'SIGKILL')
    return allEnded()
  })

  return {
    home,
    paths,
    env,
    allEnded,
    start(more = {}) {
      const child = spawn(process.execPath, [bundle.script('cli'), SERVE_FLAG], {
        env: { ...env, ELECTRON_RUN_AS_NODE: '1', ...more },
        stdio: ['ignore', 'pipe', 'ignore'],
      })
      const exited = once(child, 'exit')
      const said = Promise.race([once(child.stdout, 'data'), exited])
      return {
        child,
        exited,
        async connect() {
          assert.equal(String((await said)[0]), '\n', 'The host did not start.')
          return must(await connectBySocket(paths.data, { kind: 'app' }))
        },
      }
    },
  }
}
