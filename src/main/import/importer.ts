import { messageOf } from '#core/result.ts'
import { type ImportContext, importConversation } from './conversation.ts'
import { findPlaces, type Place } from './discover.ts'
import { addFinding, emptyReport, type Finding, type ImportReport } from './report.ts'
import type { ImportServices } from './session-writer.ts'
import { WHAT_IMPORTS } from './sources.ts'
import { survey } from './survey.ts'

/** A folder holds all sorts of files, so a sound one that is not history gets a word only if nothing else is found. */
async function importPlace({ path, candidates }: Place, report: ImportReport, context: ImportContext): Promise<void> {
  const { signal, onFinding } = context
  const unsupported = new Set<string>()
  let reported = false
  let damage: Finding | undefined

  for await (const candidate of candidates) {
    if ('message' in candidate) {
      onFinding(candidate)
      reported ||= candidate.path === path
      continue
    }
    const found = await survey(candidate, signal)
    if (signal.aborted) return
    if (found.ok) {
      reported = true
      const imported = await importConversation(found.value, context)
      if (!imported.ok) onFinding({ path: candidate.path, message: imported.error })
      else if (imported.value) report.sessions.push(imported.value)
    } else if (found.error.unsupported) unsupported.add(found.error.unsupported)
    else if (found.error.damage && candidate.path !== path) onFinding(found.error.damage)
    else damage = found.error.damage
  }

  for (const name of unsupported) onFinding({ path, message: `This holds ${name}, which is not supported yet.` })
  if (reported || unsupported.size > 0 || signal.aborted) return
  if (damage) onFinding(damage)
  if (!damage || damage.line !== undefined)
    onFinding({ path, message: `There are no OpenHands events here. ${WHAT_IMPORTS}` })
}

async function importPaths(paths: string[], services: ImportServices, signal: AbortSignal): Promise<ImportReport> {
  const report = emptyReport()
  const onFinding = (finding: Finding) => addFinding(report, finding)
  const context = { store: services.store, sessions: services.sessions, signal, onFinding }
  for await (const place of findPlaces(paths, signal)) {
    if (signal.aborted) break
    await importPlace(place, report, context).catch((error) =>
      onFinding({ path: place.path, message: `The import failed (${messageOf(error)}).` }),
    )
  }
  return { ...report, interrupted: signal.aborted }
}

export type Importer = ReturnType<typeof createImporter>

/** The owner's imports. They take turns, so that two of the same conversation cannot both find it new. */
export function createImporter(services: ImportServices) {
  const closing = new AbortController()
  let last: Promise<unknown> = Promise.resolve()

  return {
    /** Takes absolute paths. When the signal aborts, it stops after the batch in hand, and what is stored stays. */
    run(paths: string[], signal: AbortSignal): Promise<ImportReport> {
      const report = last.then(() => importPaths(paths, services, AbortSignal.any([signal, closing.signal])))
      last = report.catch(() => {})
      return report
    },

    /** Call it before the store closes. */
    async close(): Promise<void> {
      closing.abort()
      await Promise.race([last, untilStalled(services.store)])
    },
  }
}

/** Resolves if the disk takes no writes, when an import could wait for ever. */
function untilStalled(store: ImportServices['store']): Promise<void> {
  return new Promise((resolve) => {
    if (store.problem()) resolve()
    else store.onProblem(resolve)
  })
}
