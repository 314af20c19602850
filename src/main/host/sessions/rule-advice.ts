import { setImmediate as nextTurn } from 'node:timers/promises'
import {
  candidatesFor,
  type Evidence,
  evidenceOf,
  mayConcern,
  type PastRequest,
  type Suggestion,
  wouldPass,
} from '#core/policy/evidence.ts'
import type { PolicyScope } from '#core/policy/policy.ts'
import type { Grant } from '#core/policy/rules.ts'
import type { Result } from '#core/result.ts'
import type { SessionView } from '#core/session/session.ts'
import type { Projects } from '../projects/projects.ts'
import type { PastRequestPage } from '../store/past-requests.ts'
import type { Store } from '../store/store.ts'
import type { Rules } from './rules.ts'
import type { Sessions } from './sessions.ts'

/** Some months of heavy use. Older steps say little about what a user runs now. */
const MAX_STEPS = 30_000
const MIN_SAVED = 3
const MAX_SUGGESTIONS = 8
/** The most often offered rules are weighed exactly. Some save less than it seems, where a line needs two. */
const WEIGHED = 3 * MAX_SUGGESTIONS
/** Live sessions wait no longer than about a frame. */
const SLICE_MS = 10

/** Weighs rules against the user's own decisions and imported history. */
export interface RuleAdvice {
  /** The rules that would have saved most questions, in one project or in any. */
  suggest(project: string | undefined): Promise<Suggestion[]>
  /** What a rule would add to a folder's others, leaving out the one that it replaces. */
  weigh(folder: string, grant: Grant, replacing: string | undefined): Promise<Evidence>
}

interface AdviceNeeds {
  store: Store
  sessions: Pick<Sessions, 'list'>
  projects: Pick<Projects, 'checkoutFolderOf'>
  rules: Pick<Rules, 'list'>
  home: string
}

/** A request, with the folder that it was made in and the one whose rules hold there. */
interface Placed extends PastRequest {
  folder: string
  ruleFolder: string
}

async function* inSlices<Value>(values: Iterable<Value>): AsyncGenerator<Value> {
  let sliceEnd = performance.now() + SLICE_MS
  for (const value of values) {
    yield value
    if (performance.now() < sliceEnd) continue
    await nextTurn()
    sliceEnd = performance.now() + SLICE_MS
  }
}

export function createRuleAdvice({ store, sessions, projects, rules, home }: AdviceNeeds): RuleAdvice {
  async function* pagesOf(session: string): AsyncGenerator<PastRequestPage> {
    for (let before: number | undefined = Number.MAX_SAFE_INTEGER; before !== undefined; ) {
      const page: Result<PastRequestPage> = await store.read('pastRequests', session, before)
      if (!page.ok) throw new Error(page.error)
      yield page.value
      before = page.value.older
    }
  }

  /** From the newest sessions back. Requests that are alike are counted together. */
  async function readRequests(isWanted: (session: SessionView) => boolean): Promise<Placed[]> {
    const distinct = new Map<string, Placed>()
    let steps = 0
    for (const { id, folder } of sessions
      .list()
      .filter(isWanted)
      .sort((a, b) => b.updatedAt - a.updatedAt)) {
      const ruleFolder = projects.checkoutFolderOf(folder)
      for await (const page of pagesOf(id)) {
        for (const { subject, allowed, denied } of page.requests) {
          const key = JSON.stringify([ruleFolder, subject])
          const known = distinct.get(key) ?? { subject, folder, ruleFolder, allowed: 0, denied: 0 }
          distinct.set(key, { ...known, allowed: known.allowed + allowed, denied: known.denied + denied })
        }
        steps += page.steps
        if (steps >= MAX_STEPS) return [...distinct.values()]
      }
    }
    return [...distinct.values()]
  }

  function scopeOf({ folder, ruleFolder }: Placed, more: Grant[], replacing?: string): PolicyScope {
    const kept = rules.list().filter((rule) => rule.folder === ruleFolder && rule.id !== replacing)
    return { folder, home, grants: [...kept.map(({ grant }) => grant), ...more] }
  }

  async function evidenceFor(requests: Placed[], folder: string, grant: Grant, replacing?: string): Promise<Evidence> {
    const passing: Placed[] = []
    for await (const past of inSlices(
      requests.filter((each) => each.ruleFolder === folder && mayConcern(grant, each)),
    )) {
      const passesWith = wouldPass(past, scopeOf(past, [grant], replacing))
      if (passesWith && !wouldPass(past, scopeOf(past, [], replacing))) passing.push(past)
    }
    return evidenceOf(passing)
  }

  return {
    async weigh(folder, grant, replacing) {
      const ruleFolder = projects.checkoutFolderOf(folder)
      const requests = await readRequests((session) => projects.checkoutFolderOf(session.folder) === ruleFolder)
      return evidenceFor(requests, ruleFolder, grant, replacing)
    },

    async suggest(project) {
      const requests = await readRequests((session) => project === undefined || session.project.folder === project)
      const offered = new Map<string, { folder: string; grant: Grant; times: number }>()
      for await (const past of inSlices(requests)) {
        const scope = scopeOf(past, [])
        if (wouldPass(past, scope)) continue
        for (const grant of candidatesFor(past, scope)) {
          const key = JSON.stringify([past.ruleFolder, grant])
          offered.set(key, { folder: past.ruleFolder, grant, times: (offered.get(key)?.times ?? 0) + past.allowed })
        }
      }

      const suggestions: Suggestion[] = []
      for (const { folder, grant } of [...offered.values()].sort((a, b) => b.times - a.times).slice(0, WEIGHED)) {
        const evidence = await evidenceFor(requests, folder, grant)
        if (evidence.saved >= MIN_SAVED) suggestions.push({ folder, grant, evidence })
      }
      return suggestions.sort((a, b) => b.evidence.saved - a.evidence.saved).slice(0, MAX_SUGGESTIONS)
    },
  }
}
