import type { Sample } from '../sample.ts'
import { count } from '../text.ts'

export const MERGE_METHODS = ['merge', 'squash', 'rebase'] as const
export type MergeMethod = (typeof MERGE_METHODS)[number]

export interface Check {
  name: string
  state: 'pending' | 'passed' | 'failed'
}

/** How a pull request stands, as its forge last said. */
export interface PullRequestStatus {
  number: number
  url: string
  title: string
  state: 'open' | 'merged' | 'closed'
  isDraft: boolean
  /** The commit that it would merge, or that it merged. */
  head: string
  base: string
  /** Those of its head. */
  checks: Check[]
  verdict?: 'approved' | 'changes-requested'
  /** The newest review by someone other than the user. */
  lastReview?: { id: string; author: string }
  /** Among its 100 newest threads. */
  unresolved: number
  hasConflicts: boolean
  /** Those that its repository allows. */
  methods: MergeMethod[]
}

/** A pull request that Signalbox follows. It is known by its repository and number, never by its branch's name. */
export interface PullRequest extends PullRequestStatus {
  /** As `host/owner/name`. */
  repository: string
  /** The local branch. */
  branch: string
  /** The remote that has its base. */
  remote: string
  /** Its branch is from someone who cannot write to the repository. */
  isStranger: boolean
  /** The newest of a stranger's commits that the user has agreed to. */
  trustedHead?: string
  /** The keys of the news that the user has dealt with. */
  seen: string[]
  /** Why the last look at it failed, and what to do. It is not stored. */
  trouble?: string
}

/** Something about a pull request that belongs in the inbox. */
export interface News {
  key: string
  kind: 'checks' | 'review'
  summary: string
}

export const failedChecks = ({ checks }: PullRequestStatus): Check[] => checks.filter(({ state }) => state === 'failed')

/** Its failed checks and its newest review, whether or not the user has dealt with them. */
export function newsOf(request: PullRequestStatus): News[] {
  const { number, state, head, lastReview } = request
  if (state !== 'open') return []
  const failed = failedChecks(request).map(({ name }) => name)
  const news: News[] = []
  if (failed.length > 0) {
    const summary = `#${number}: ${count(failed.length, 'check')} failed: ${failed.join(', ')}`
    news.push({ key: `${head} ${failed.toSorted().join()}`, kind: 'checks', summary })
  }
  if (lastReview)
    news.push({ key: lastReview.id, kind: 'review', summary: `#${number}: ${lastReview.author} reviewed it` })
  return news
}

export const unseenNews = (request: PullRequest): News[] =>
  newsOf(request).filter(({ key }) => !request.seen.includes(key))

export interface Fact {
  tone: 'idle' | 'waiting' | 'ok' | 'bad'
  words: string
}

function checksFact(request: PullRequestStatus): Fact | undefined {
  const { checks } = request
  const failed = failedChecks(request).length
  if (failed > 0) return { tone: 'bad', words: `${count(failed, 'check')} failed` }
  if (checks.some(({ state }) => state === 'pending')) return { tone: 'idle', words: 'checks running' }
  return checks.length > 0 ? { tone: 'ok', words: 'checks passed' } : undefined
}

/** How it stands, in a few words for each thing, the most pressing first. There is always one. */
export function factsOf(request: PullRequestStatus): [Fact, ...Fact[]] {
  const { state, isDraft, hasConflicts, verdict, unresolved } = request
  if (state !== 'open') return [{ tone: state === 'merged' ? 'ok' : 'idle', words: state }]
  const all: (Fact | false | undefined)[] = [
    checksFact(request),
    hasConflicts && { tone: 'bad', words: 'conflicts' },
    verdict === 'changes-requested' && { tone: 'waiting', words: 'changes requested' },
    verdict === 'approved' && { tone: 'ok', words: 'approved' },
    unresolved > 0 && {
      tone: 'waiting',
      words: unresolved < 100 ? count(unresolved, 'comment') : '100 or more comments',
    },
    isDraft && { tone: 'idle', words: 'draft' },
  ]
  const order = ['bad', 'waiting', 'ok', 'idle']
  const facts = all.flatMap((fact) => fact || []).sort((a, b) => order.indexOf(a.tone) - order.indexOf(b.tone))
  const [first = { tone: 'idle', words: 'open' } as const, ...rest] = facts
  return [first, ...rest]
}

/** Its number and its most pressing fact. */
export function headlineOf(request: PullRequestStatus): Fact {
  const [{ tone, words }] = factsOf(request)
  return { tone, words: `#${request.number}, ${words}` }
}

/** A conversation about a place in a pull request's diff. */
export interface Thread {
  id: string
  path: string
  /** Missing for a thread about a whole file. For an outdated one, it is the line that it was written on. */
  line?: number
  side: 'old' | 'new'
  /** The text of that line, as the thread's author saw it. */
  code?: string
  isResolved: boolean
  isOutdated: boolean
  comments: { author: string; text: string }[]
}

/** All that reviewers have written. */
export interface Feedback {
  threads: Thread[]
  /** What each reviewer last said of the whole. */
  reviews: { author: string; text: string }[]
}

/** What a push and a new pull request would do. */
export interface Proposal {
  branch: string
  remote: string
  /** The branch's name there. */
  remoteBranch: string
  base: string
  /** Those that the base lacks. */
  commits: Sample
  title: string
  body: string
  /** The repositories that it can be opened in, likeliest first. Without any, the forge's own page has to do it. */
  targets: string[]
  /** Why a forge that Signalbox knows cannot be asked, and what to do. */
  trouble?: string
  /** The branch has this open one already. */
  existing?: PullRequest
  /** Its merged or closed request, if the branch has no commit that this lacked. */
  ended?: PullRequest
}

/** The remote's branch has commits that this one lacks. `lease` names them, for a push that is to replace them. */
export interface Rejection {
  outcome: 'rejected'
  why: string
  theirs: Sample
  lease: string
}

/** `page` is the forge's own page for a new request, if that is known. */
export type Push = { outcome: 'pushed'; page?: string } | Rejection

/** What an address or a number turns out to be. */
export type Found =
  | { kind: 'issue'; prompt: string }
  | {
      kind: 'pull-request'
      number: number
      title: string
      author: string
      head: string
      /** For a stranger's branch, what would run from it. The user is asked first. */
      untrusted?: { files: string[]; setup: string }
    }

/** Git or ssh asks for a password, a passphrase or a yes. */
export interface CredentialPrompt {
  id: string
  text: string
  isSecret: boolean
  /** For another machine. With `isSignIn`, this machine's ssh asks in order to reach it; without, that machine asks. */
  host?: string
  isSignIn?: boolean
}
