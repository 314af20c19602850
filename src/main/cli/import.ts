import { once } from 'node:events'
import type { ImportProgress } from '#core/contract/history.ts'
import { count } from '#core/text.ts'
import { reachOwner } from '../client/reach.ts'
import type { ImportRequest } from '../client/requests.ts'
import { type ImportedSession, type ImportReport, importReport } from '../host/history/import/report.ts'
import { type Services, startServices } from '../host/services.ts'
import type { Bundle } from '../system/bundle.ts'
import type { Paths } from '../system/paths.ts'
import { interruption } from './interrupt.ts'
import { complain, FAILURE, plain, print, printJson, WRONG_USAGE } from './output.ts'
import { sayWaiting, showStoreProblems } from './owning.ts'

const STOPPED = 'The import was stopped. Run the same command to carry on.'
const NOTHING = 'Claude Code and Codex have no history in their own folders. Give the path of a file or a folder.'

type Conclude = (report: ImportReport) => Promise<number>

/** Rewrites one line of a terminal, and writes nothing to a file or a pipe. */
function showStatus(text: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${text}`)
}

function showProgress({ files, filesDone, bytes, bytesDone }: ImportProgress): void {
  if (bytes > 0)
    showStatus(`Importing: ${Math.floor((100 * bytesDone) / bytes)}%, ${filesDone} of ${count(files, 'file')}`)
}

async function importHere(services: Services, request: ImportRequest, signal: AbortSignal, conclude: Conclude) {
  const { store, importer } = services
  const aborted = signal.aborted ? Promise.resolve() : once(signal, 'abort')
  showStoreProblems(store)
  importer.onProgress(showProgress)
  const done = importer.run(request.paths, signal)
  // With a full disk the import never ends by itself.
  const givenUp = aborted.then(importer.close).then(() => (store.problem() ? undefined : done))
  const report = await Promise.race([done, givenUp])
  showStatus('')
  if (!report) return complain(STOPPED)
  const code = await conclude(report)
  if (signal.aborted) return code
  showStatus('All is stored. Indexing it for search; Ctrl-C leaves that to the app.')
  await Promise.race([store.read('catchUp'), aborted])
  showStatus('')
  return code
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

export async function importHistory(
  paths: Paths,
  bundle: Bundle,
  request: ImportRequest,
  json: boolean,
): Promise<number> {
  async function conclude(report: ImportReport): Promise<number> {
    const isClean = report.findings.length === 0 && !report.interrupted
    if (isClean && request.paths.length === 0 && report.sessions.length === 0) return complain(NOTHING, WRONG_USAGE)
    await (json ? printJson : printReport)(report)
    return isClean ? 0 : FAILURE
  }

  const signal = interruption()
  const reached = await reachOwner(paths.data, request, { signal, onWait: sayWaiting })
  if (!reached.ok) return complain(reached.error)
  if (reached.value.by === 'owner') {
    const report = importReport.safeParse(reached.value.answer).data
    return report ? conclude(report) : complain('The running Signalbox is another version. Quit it and try again.')
  }
  try {
    const started = await startServices(paths, bundle)
    if (!started.ok) return complain(started.error)
    return await importHere(started.value, request, signal, conclude).finally(started.value.close)
  } finally {
    reached.value.release()
  }
}
