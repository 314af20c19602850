import { isDeepStrictEqual } from 'node:util'
import type { PullRequest } from '#core/forge/pull-request.ts'
import type { Workspace } from '#core/project.ts'
import { ok, type Result } from '#core/result.ts'
import { createSignal } from '#core/signal.ts'
import type { Store } from '../../store/store.ts'

/** A worktree has one branch, and so holds its request. A checkout changes branches, so there the session holds it. */
export const holderOf = (workspace: Workspace, session: string): string =>
  workspace.kind === 'worktree' ? workspace.folder : session

/** The pull requests that are followed, by their holder. */
export interface Followed {
  get(holder: string): PullRequest | undefined
  entries(): [holder: string, request: PullRequest][]
  /** Without a request, the holder has none any more. */
  set(holder: string, request: PullRequest | undefined): void
  /** Gives the holder. */
  onChange(listener: (holder: string) => void): () => void
}

export async function loadFollowed(store: Store): Promise<Result<Followed>> {
  const stored = await store.read('pullRequests')
  if (!stored.ok) return stored
  const requests = stored.value
  const changed = createSignal<string>()
  return ok({
    get: (holder) => requests.get(holder),
    entries: () => [...requests],
    onChange: changed.subscribe,

    set(holder, request) {
      if (isDeepStrictEqual(requests.get(holder), request)) return
      if (request) requests.set(holder, request)
      else requests.delete(holder)
      void store.write({ op: 'pull-request', holder, request })
      changed.emit(holder)
    },
  })
}
