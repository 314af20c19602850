import type { RepositoryName } from '#core/forge/addresses.ts'
import type { Feedback, MergeMethod, PullRequestStatus } from '#core/forge/pull-request.ts'
import type { Result } from '#core/result.ts'

export interface ForgeRepository {
  /** As the forge spells it now, which differs after a rename. */
  name: RepositoryName
  defaultBranch: string
  /** The user can push to it. */
  isWritable: boolean
  /** The repository that it is a fork of. */
  parent?: RepositoryName
}

/** A branch of some repository. */
interface Head {
  repository: RepositoryName
  branch: string
}

export interface NewRequest {
  head: Head
  base: string
  title: string
  body: string
  draft: boolean
}

export interface Issue {
  kind: 'issue'
  title: string
  body: string
  url: string
}

export interface IncomingRequest {
  kind: 'pull-request'
  status: PullRequestStatus
  author: string
  branch: string
  /** Its branch is not in the repository itself. */
  isFromFork: boolean
  /** Missing too if the fork has been deleted. */
  fork?: RepositoryName
  isStranger: boolean
}

/** What Signalbox needs of a forge. Each failure is a sentence that says what to do next. */
export interface Forge {
  /** Whether this host is one of its kind, judged without sending the host anything. */
  serves(host: string): Promise<boolean>
  /** The earliest time at which the host should be polled again, to spare the user's quota. */
  quietUntil(host: string): number
  /** The ref at which a repository serves a request's head, wherever its branch is. */
  headRef(number: number): string
  /** Where a repository may keep the template of a description, in lower case and likeliest first. */
  templatePaths: string[]

  describe(repository: RepositoryName): Promise<Result<ForgeRepository>>
  /** The open request of exactly this branch of exactly this repository. */
  findOpen(target: RepositoryName, head: Head): Promise<Result<PullRequestStatus | undefined>>
  open(target: RepositoryName, request: NewRequest): Promise<Result<PullRequestStatus>>
  /** One query for all. A request that is gone is left out. */
  statuses(repository: RepositoryName, numbers: number[]): Promise<Result<PullRequestStatus[]>>
  failures(repository: RepositoryName, number: number): Promise<Result<{ name: string; output: string }[]>>
  feedback(repository: RepositoryName, number: number): Promise<Result<Feedback>>
  /** Gives an open request another base. */
  retarget(repository: RepositoryName, number: number, base: string): Promise<Result<void>>
  merge(repository: RepositoryName, number: number, method: MergeMethod, head: string): Promise<Result<void>>
  lookUp(repository: RepositoryName, number: number): Promise<Result<Issue | IncomingRequest>>
}
