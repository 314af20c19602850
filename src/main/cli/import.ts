import { resolve } from 'node:path'
import type { ImportedSession, ImportProgress, ImportReport } from '#core/contract/history.ts'
import { count } from '#core/text.ts'
import type { Bundle } from '../system/bundle.ts'
import type { Paths } from '../system/paths.ts'
import { type Connected, withHost } from './host.ts'
import { complain, FAILURE, plain, print, printJson, WRONG_USAGE } from './output.ts'
import { refuse } from './refusal.ts'
import { target } from './target.ts'

const STOPPED = 'The import was stopped. Run the same command to carry on.'
const NOTHING = 'No agent has history in its own folder. Give the path of a file or a folder.'

/** Rewrites one line of a terminal, and writes nothing to a file or a pipe. */
function showStatus(text: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${text}`)
}

function showProgress({ files, filesDone, bytes, bytesDone }: ImportProgress): void {
  if (bytes > 0)
    showStatus(`Importing: ${Math.floor((100 * bytesDone) / bytes)}%, ${filesDone} of ${count(files, 'file')}`)
}

function describe({ id, title, status, added, note }: ImportedSession): string[] {
  const outcome = {
    created: `imported, ${count(added, 'event')}`,
    updated: `${count(added, 'new event')}`,
    unchanged: 'nothing new',
  }
  return [`${id}  ${title || '(untitled)'}  (${outcome[status]})`, ...(note ? [`    ${note}`] : [])]
}

async function printReport({ sessions, findings, moreFindings, interrupted }: ImportReport): Promise<void> {
  for (const line of sessions.flatMap(describe)) await print(`${plain(line)}\n`)
  for (const { path, line, message } of findings) complain(plain(`${path}${line ? `:${line}` : ''}: ${message}`))
  if (moreFindings > 0) complain(`And ${count(moreFindings, 'more finding')}.`)
  if (interrupted) complain(STOPPED)
}

/** The app indexes in the background. A detached host closes with this command, so there it is done now. */
async function finishIndexing({ client, interrupted }: Connected): Promise<void> {
  const hasDesktop = await client.call('hasDesktop', {})
  if (interrupted.aborted || !hasDesktop.ok || hasDesktop.value) return
  showStatus('All is stored. Indexing it for search; Ctrl-C leaves that to the app.')
  await client.call('finishIndexing', {}, interrupted)
  showStatus('')
}

/** The agents' folders that this command's environment names. A host that is already running has its starter's. */
async function homesInEnvironment(): Promise<Record<string, string>> {
  const { SOURCES } = await import('../host/history/import/sources.ts')
  const homes: Record<string, string> = {}
  for (const { home } of SOURCES) {
    const variable = home?.variable
    const folder = variable && process.env[variable]
    if (folder) homes[variable] = resolve(folder)
  }
  return homes
}

async function importPaths(connected: Connected, paths: string[], json: boolean): Promise<number> {
  const { client, interrupted } = connected
  const unsubscribe = client.on('importStatus', (status) => status.state === 'running' && showProgress(status))
  const homes = paths.length === 0 && !target().connect ? await homesInEnvironment() : undefined
  const imported = await client.call('importHistory', { paths, homes }, interrupted)
  unsubscribe()
  showStatus('')
  if (!imported.ok) return refuse(imported.code === 'cancelled' ? STOPPED : imported.error, json)

  const report = imported.value
  const isClean = report.findings.length === 0 && !report.interrupted
  if (isClean && paths.length === 0 && report.sessions.length === 0) return refuse(NOTHING, json, WRONG_USAGE)
  if (json) await printJson(report)
  else await printReport(report)
  await finishIndexing(connected)
  return isClean ? 0 : FAILURE
}

export async function importHistory(paths: Paths, bundle: Bundle, given: string[], json: boolean): Promise<number> {
  const ended = await withHost(paths, bundle, ['imports'], (connected) => importPaths(connected, given, json))
  return ended.ok ? ended.value : refuse(ended.error, json)
}
