import { committable, namesOf } from '#core/changes/committable.ts'
import { factsOf, type PullRequest } from '#core/forge/pull-request.ts'
import { fail, ok, type Result } from '#core/result.ts'
import type { SessionView } from '#core/session/session.ts'
import { nameFiles } from '#core/worktrees/overlap.ts'
import type { Client } from '../../client/client.ts'
import { askForSession } from '../../client/find.ts'
import { answerCredentials } from '../credentials.ts'
import type { Connected } from '../host.ts'
import { plain, print, printJson } from '../output.ts'
import { refuse } from '../refusal.ts'
import type { SessionRequest } from '../session-arguments.ts'
import { tell } from '../terminal.ts'

type Request = Extract<SessionRequest, { action: 'pr' }>

/** Commits the session's own work. In a checkout, the files that it has not changed stay as they are. */
async function commitWhatIsLeft(client: Client, { id: session, branch, status }: SessionView): Promise<Result<void>> {
  if (status === 'working' || status === 'waiting')
    return fail('The session is at work. `signalbox wait` returns when it rests.')
  const shown = await client.call('changes', { session, scope: branch === null ? 'session' : 'branch' })
  if (!shown.ok) return shown
  const changes = await committable(shown.value, () => client.call('changes', { session, scope: 'uncommitted' }))
  if (!changes.ok) return changes
  const left = changes.value.files.filter(({ uncommitted }) => uncommitted)
  if (left.length === 0) return ok()
  const paths = namesOf(left)
  const message = await client.call('proposeCommit', { session, paths })
  if (!message.ok) return message
  tell(`Committing ${nameFiles({ files: paths, total: paths.length })}.`)
  return client.call('commitFiles', { session, paths, message: message.value })
}

async function push(client: Client, session: string): Promise<Result<string | undefined>> {
  const pushed = await client.call('pushBranch', { session })
  if (!pushed.ok) return pushed
  if (pushed.value.outcome === 'pushed') return ok(pushed.value.page)
  return fail(`${pushed.value.why} Update the branch in the app or with git, then try again.`)
}

async function open(client: Client, session: string, { title, draft }: Request): Promise<Result<PullRequest>> {
  // Drafted again, since it lists the commits.
  const proposal = await client.call('proposePullRequest', { session })
  if (!proposal.ok) return proposal
  const { commits, targets, base, body, ended } = proposal.value
  if (ended) return ok(ended)
  if (commits.total === 0) return fail(`The branch has nothing that ${base} lacks.`)
  const page = await push(client, session)
  if (!page.ok) return page
  if (targets.length > 0)
    return client.call('openPullRequest', { session, title: title ?? proposal.value.title, body, draft })
  const where = page.value ? `Open its request at ${page.value}` : 'Open its request on the forge’s own page.'
  return fail([`The branch is pushed. ${where}`, proposal.value.trouble].filter(Boolean).join('\n'))
}

async function publish(client: Client, request: Request): Promise<Result<PullRequest>> {
  await client.call('refreshPullRequests', { now: true })
  const found = await askForSession(client, request.session)
  if (!found.ok) return found
  const { id: session, pullRequest: known } = found.value
  if (known?.trouble !== undefined) return fail(known.trouble)

  // Before anything is committed, since this refuses a branch that cannot have a request.
  const proposal = await client.call('proposePullRequest', { session })
  if (!proposal.ok) return known && known.state !== 'open' ? ok(known) : proposal
  const { existing } = proposal.value
  const committed = await commitWhatIsLeft(client, found.value)
  if (!committed.ok) return existing && found.value.status === 'working' ? ok(existing) : committed
  if (!existing) return open(client, session, request)

  const pushed = await push(client, session)
  if (!pushed.ok) return pushed
  const now = await askForSession(client, session)
  return now.ok ? ok(now.value.pullRequest ?? existing) : now
}

/** `signalbox pr`. */
export async function pullRequest(connected: Connected, request: Request, json: boolean): Promise<number> {
  await answerCredentials(connected, ['sessions'])
  const published = await publish(connected.client, request)
  if (!published.ok) return refuse(published.error, json)
  const { number, url, state, checks, isDraft } = published.value
  const facts = factsOf(published.value).map(({ words }) => words)
  if (json) await printJson({ number, url, state, checks, draft: isDraft })
  else await print(`#${number} ${facts.join(' · ')}\n${plain(url)}\n`)
  return 0
}
