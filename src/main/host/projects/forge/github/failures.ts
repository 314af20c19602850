import { stripVTControlCharacters } from 'node:util'
import { z } from 'zod'
import type { RepositoryName } from '#core/forge/addresses.ts'
import { failingPart } from '#core/forge/texts.ts'
import { ok, type Result } from '#core/result.ts'
import type { Gh } from './gh.ts'
import { allPages, inRequest, PAGE_INFO, pageOf } from './queries.ts'
import { CHECK_FIELDS, check, latestRuns, nodesOf } from './status.ts'

/** The jobs of a matrix mostly fail alike, and each log is a download. */
const MAX_LOGS = 5

const CHECKS = `commits(last: 1) { nodes { commit { statusCheckRollup { contexts(first: 100, after: $after) {
  nodes {
    ${CHECK_FIELDS}
    ... on CheckRun { databaseId summary detailsUrl checkSuite { app { slug } } }
    ... on StatusContext { description targetUrl }
  } ${PAGE_INFO}
} } } } }`

const text = z.string().nullish()
const details = z.object({
  databaseId: z.number().nullish(),
  summary: text,
  description: text,
  detailsUrl: text,
  targetUrl: text,
  checkSuite: z.object({ app: z.object({ slug: z.string() }).nullable() }).optional(),
})
const detailedCheck = z.intersection(check, details)
const commit = z.object({ statusCheckRollup: z.object({ contexts: pageOf(detailedCheck) }).nullable() })
const schema = z
  .object({ commits: nodesOf(z.object({ commit })) })
  .transform(({ commits }) => commits[0]?.commit.statusCheckRollup?.contexts ?? { nodes: [] })

/** What each failed check has to say. Only GitHub Actions keeps a log here; other services give a summary and a link. */
export async function readFailures(
  gh: Gh,
  repository: RepositoryName,
  number: number,
): Promise<Result<{ name: string; output: string }[]>> {
  const checks = await allPages((after) =>
    inRequest(gh, repository, number, { fields: CHECKS, schema, declares: '$after: String', variables: { after } }),
  )
  if (!checks.ok) return checks

  async function outputOf(failed: z.infer<typeof detailedCheck>, index: number): Promise<string> {
    const { databaseId, checkSuite, summary, description, detailsUrl, targetUrl } = failed
    const hasLog = checkSuite?.app?.slug === 'github-actions' && databaseId && index < MAX_LOGS
    const log = hasLog
      ? await gh.text(repository.host, `repos/${repository.path}/actions/jobs/${databaseId}/logs`)
      : undefined
    if (log?.ok) return stripVTControlCharacters(failingPart(log.value))
    const problem = log && `Its log could not be read. ${log.error}`
    return [failingPart(summary ?? description ?? ''), problem, detailsUrl ?? targetUrl].filter(Boolean).join('\n')
  }

  const failed = latestRuns(checks.value).filter(({ state }) => state === 'failed')
  return ok(
    await Promise.all(failed.map(async (each, index) => ({ name: each.name, output: await outputOf(each, index) }))),
  )
}
