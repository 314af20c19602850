import { mkdtemp, realpath, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Settings } from '#core/settings.ts'
import { compileAddon, readAddon } from '../../host/agents/addons/read.ts'
import type { Bundle } from '../../system/bundle.ts'
import { findFolder } from '../../system/files/folder.ts'
import type { AddonRequest } from '../addon-arguments.ts'
import { interruption } from '../interrupt.ts'
import { complain, FAILURE, plainText, print, printJson } from '../output.ts'
import type { Check } from './check.ts'
import { findLoadErrors } from './load-parsers.ts'
import { checkSnapshots } from './snapshots.ts'

const MARKS = { passed: '✓', failed: '✗', skipped: '-', updated: '↻' }

interface Needs {
  bundle: Bundle
  home: string
  settings: Settings
}

type Request = AddonRequest & { action: 'test' }

async function* runChecks({ folder, update, agent }: Request, needs: Needs, scratch: string): AsyncGenerator<Check> {
  const addon = await compileAddon(await readAddon(folder))
  const known = [...addon.errors, ...addon.warnings]
  const errors = [...known, ...findLoadErrors(needs.bundle, addon, known)]
  if (errors.length > 0) return yield { name: 'it loads', outcome: 'failed', detail: errors.join('\n') }
  yield* checkSnapshots(needs.bundle, addon, { update, scratch })
  if (!agent || !addon.contributions.some(({ command }) => command)) return
  const { checkConformance } = await import('./conformance.ts')
  yield* checkConformance(addon, { ...needs, scratch, stop: interruption() })
}

function describe({ name, outcome, detail }: Check): string {
  const after = outcome === 'failed' ? `\n${detail?.replace(/^/gm, '    ')}` : detail ? `: ${detail}` : ''
  return plainText(`${MARKS[outcome]} ${name}${after}\n`)
}

/** `signalbox addon test`. It fails if a check does, or if there was nothing to check. */
export async function testAddon(request: Request, needs: Needs, json: boolean): Promise<number> {
  const folder = await findFolder(request.folder, needs.home)
  if (!folder.ok) return complain(folder.error)
  const scratch = await realpath(await mkdtemp(join(tmpdir(), 'signalbox-test-')))
  const checks: Check[] = []
  try {
    for await (const check of runChecks({ ...request, folder: folder.value }, needs, scratch)) {
      checks.push(check)
      if (!json) await print(describe(check))
    }
  } finally {
    await rm(scratch, { recursive: true, force: true, maxRetries: 3 })
  }
  const counts = Map.groupBy(checks, ({ outcome }) => outcome)
  const summary = Array.from(counts, ([outcome, { length }]) => `${length} ${outcome}`).join(', ')
  await (json ? printJson({ checks }) : print(`${summary}.\n`))
  if (checks.every(({ outcome }) => outcome === 'skipped')) return complain('There was nothing to test.')
  return counts.has('failed') ? FAILURE : 0
}
