import { basename, dirname } from 'node:path'
import { type AddonInfo, describeReplacements, hasAdapter, RUNS_CODE } from '#core/addons/addon.ts'
import { joinWords } from '#core/command-words.ts'
import { fail, ok, type Result } from '#core/result.ts'
import { type Addons, openAddons } from '../host/agents/addons/addons.ts'
import { MANIFEST, readAddon } from '../host/agents/addons/read.ts'
import type { Bundle } from '../system/bundle.ts'
import type { Paths } from '../system/paths.ts'
import { openSettings } from '../system/settings/settings-file.ts'
import type { AddonRequest, StarterKind } from './addon-arguments.ts'
import { writeEditorTypes } from './kit/editor-types.ts'
import { findLoadErrors } from './kit/load-parsers.ts'
import { writeStarter } from './kit/starter.ts'
import { complain, FAILURE, plain, print, printJson, table } from './output.ts'

const TRUSTED = 'Its code runs in the window with your full power, outside any sandbox. Keep it only if you trust it.'
const UNASSIGNED = 'Its parser has no agent yet. Install it again with --for TYPE or --command COMMAND.'

/** What a command has to say: `data` to a script, `lines` to a person, and `findings` to both. */
interface Report {
  data: unknown
  lines: string[]
  findings?: string[]
}

/** An addon as scripts see it. These names are public. */
function describeAddon(addon: AddonInfo) {
  const {
    id,
    name,
    version = null,
    folder,
    linkedTo = null,
    enabled,
    trusted,
    unassigned = false,
    agents,
    errors,
  } = addon
  const parsers = addon.parsers.map(({ type, overrides }) => ({ type, overrides }))
  return { id, name, version, folder, linkedTo, enabled, trusted, unassigned, agents, parsers, errors }
}

function contributions({ trusted, agents, parsers, unassigned }: AddonInfo): string {
  const parts = [
    ...(trusted ? ['window code'] : []),
    ...agents.map(({ type }) => `agent ${type}`),
    ...parsers.filter(({ overrides }) => overrides).map(({ type }) => `parser for ${type}`),
    ...(unassigned ? ['a parser with no agent yet'] : []),
  ]
  return parts.join(', ') || 'nothing'
}

const folderOf = (path: string) => (basename(path) === MANIFEST ? dirname(path) : path)

async function create(bundle: Bundle, kind: StarterKind, folder: string): Promise<Result<Report>> {
  const written = await writeStarter(bundle, kind, folder)
  if (!written.ok) return written
  const { id, files, agent } = written.value
  const lines = [
    `Wrote ${files.join(', ')} in ${folder}. To test it, and to see it in the window:`,
    `  signalbox addon test ${joinWords([folder])}`,
    `  signalbox addon install --link ${joinWords([folder])}`,
    `  signalbox --agent ${agent}`,
  ]
  return ok({ data: { id, files, folder }, lines })
}

async function addTypes(bundle: Bundle, folder: string): Promise<Result<Report>> {
  const { identified, errors } = await readAddon(folder)
  const written = identified ? await writeEditorTypes(bundle, folder) : fail(errors.join(' '))
  if (!written.ok) return written
  return ok({ data: { files: written.value, folder }, lines: [`Wrote ${written.value.join(' and ')} in ${folder}.`] })
}

async function check(addons: Addons, bundle: Bundle, folder: string): Promise<Result<Report>> {
  const inspected = await addons.inspect(folderOf(folder))
  if (!inspected.ok) return inspected
  const { errors, ...found } = inspected.value.addon
  const addon = { ...found, errors: [...errors, ...findLoadErrors(bundle, await readAddon(found.folder), errors)] }
  const lines = addon.errors.length > 0 ? [] : [`${addon.id} has no errors. It adds ${contributions(addon)}.`]
  return ok({ data: describeAddon(addon), lines, findings: addon.errors })
}

function installed(addon: AddonInfo): Report {
  const { id, linkedTo, folder, enabled, trusted, unassigned, errors } = addon
  const lines = [
    `Installed ${id} ${linkedTo ? `as a link to ${linkedTo}` : `in ${folder}`}. It adds ${contributions(addon)}.`,
    ...(trusted ? [TRUSTED] : []),
    ...(hasAdapter(addon) ? [RUNS_CODE] : []),
    ...describeReplacements(addon),
    ...(unassigned ? [UNASSIGNED] : []),
    ...(enabled ? [] : [`It is still disabled. \`signalbox addon enable ${id}\` turns it on.`]),
  ]
  return { data: describeAddon(addon), lines, findings: errors }
}

function listed(all: AddonInfo[]): Report {
  const rows = all.map((addon) => [
    addon.id,
    addon.version ?? '',
    addon.enabled ? 'enabled' : 'disabled',
    contributions(addon),
    addon.linkedTo ?? '',
  ])
  const lines =
    all.length === 0
      ? ['No addons yet. `signalbox addon new FOLDER` writes one.']
      : table([['ID', 'VERSION', 'STATE', 'ADDS', 'LINKED TO'], ...rows])
          .trimEnd()
          .split('\n')
  const findings = all.flatMap(({ id, enabled, errors }) => (enabled ? errors.map((error) => `${id}: ${error}`) : []))
  return { data: all.map(describeAddon), lines, findings }
}

async function perform(
  request: Exclude<AddonRequest, { action: 'test' }>,
  addons: Addons,
  bundle: Bundle,
): Promise<Result<Report>> {
  switch (request.action) {
    case 'new':
      return create(bundle, request.kind, request.folder)
    case 'types':
      return addTypes(bundle, folderOf(request.folder))
    case 'check':
      return check(addons, bundle, request.folder)
    case 'list':
      return ok(listed(addons.list()))
    case 'install': {
      const done = await addons.install(folderOf(request.folder), request.link, request.target)
      return done.ok ? ok(installed(done.value)) : done
    }
    case 'enable':
    case 'disable': {
      const { id } = request
      const enabled = request.action === 'enable'
      const done = await addons.enable(id, enabled)
      return done.ok ? ok({ data: { id, enabled }, lines: [`${enabled ? 'Enabled' : 'Disabled'} ${id}.`] }) : done
    }
    case 'remove': {
      const { id } = request
      const source = addons.list().find((addon) => addon.id === id)?.linkedTo
      const done = await addons.remove(id)
      const line = `Removed ${id}.${source ? ` Its source stays in ${source}.` : ''}`
      return done.ok ? ok({ data: { id, removed: true }, lines: [line] }) : done
    }
  }
}

/** It changes only the addons folder and the settings. A running app follows both, so it needs no host. */
export async function addon(paths: Paths, bundle: Bundle, request: AddonRequest, json: boolean): Promise<number> {
  const settings = await openSettings(paths.settings)
  settings.close()
  if (request.action === 'test') {
    const { testAddon } = await import('./kit/test.ts')
    const needs = { bundle, home: paths.home, settings: settings.current() }
    return testAddon({ ...request, folder: folderOf(request.folder) }, needs, json)
  }
  const addons = await openAddons(paths, settings, { compile: request.action === 'list' })
  const report = await perform(request, addons, bundle)
  if (!report.ok) return complain(report.error.split('\n').map(plain).join('\n  '))
  const { data, lines, findings = [] } = report.value
  await (json ? printJson(data) : print(lines.map((line) => `${plain(line)}\n`).join('')))
  for (const finding of findings) complain(plain(finding))
  return findings.length > 0 ? FAILURE : 0
}
