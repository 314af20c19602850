import { once } from 'node:events'
import { fail, ok, type Result } from '#core/result.ts'
import { count } from '#core/text.ts'
import type { Bundle } from '../bundle.ts'
import { type ImportedSession, type ImportReport, importReport } from '../import/report.ts'
import { reachOwner } from '../owner/reach.ts'
import type { ImportRequest } from '../owner/requests.ts'
import type { Paths } from '../paths.ts'
import { startServices } from '../services.ts'
import { interruption } from './interrupt.ts'
import { complain, FAILURE, plain, print, printJson, WRONG_USAGE } from './output.ts'

const STOPPED = 'The import was stopped. Run the same command to carry on.'
const NOTHING = 'Claude Code and Codex have no history in their own folders. Give the path of a file or a folder.'

async function importHere(paths: Paths, bundle: Bundle, request: ImportRequest, signal: AbortSignal) {
  const started = await startServices(paths, bundle)
  if (!started.ok) return started
  const { store, importer, close } = started.value
  store.onProblem(() => store.problem() && complain(store.problem() ?? ''))
  try {
    const done = importer.run(request.paths, signal).then((report) => ok(report))
    // With a full disk the import never ends by itself.
    const givenUp = once(signal, 'abort').then(async () => {
      await importer.close()
      return store.problem() ? fail(STOPPED) : done
    })
    return await Promise.race([done, givenUp])
  } finally {
    await close()
  }
}

async function runImport(paths: Paths, bundle: Bundle, request: ImportRequest): Promise<Result<ImportReport>> {
  const signal = interruption()
  const onWait = () => complain('Another Signalbox process is using your data. Waiting for it to finish…')
  const reached = await reachOwner(paths.data, request, { signal, onWait })
  if (!reached.ok) return reached
  if (reached.value.by === 'owner') {
    const report = importReport.safeParse(reached.value.answer).data
    return report ? ok(report) : fail('The running Signalbox is another version. Quit it and try again.')
  }
  return importHere(paths, bundle, request, signal).finally(reached.value.release)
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
  const report = await runImport(paths, bundle, request)
  if (!report.ok) return complain(report.error)
  const { sessions, findings, interrupted } = report.value
  if (request.paths.length + sessions.length + findings.length === 0 && !interrupted)
    return complain(NOTHING, WRONG_USAGE)
  await (json ? printJson : printReport)(report.value)
  return findings.length > 0 || interrupted ? FAILURE : 0
}
