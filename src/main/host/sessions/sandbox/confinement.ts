import type { ConsoleRecord } from '#core/log.ts'
import type { Answer, PermissionRequest } from '#core/policy/request.ts'
import { allowsSite, type Grant, siteOf } from '#core/policy/rules.ts'
import { ok, type Result } from '#core/result.ts'
import type { Refusal } from '#core/sandbox/refusal.ts'
import { canonicalSite } from '#core/sandbox/sites.ts'
import type { Failure } from '#core/session/failure.ts'
import type { Projects } from '../../projects/projects.ts'
import type { Rules } from '../rules.ts'
import type { SessionData } from '../session-data.ts'
import { createConnections } from './connections.ts'
import type { Sandbox } from './sandbox.ts'
import type { Sandboxes } from './sandboxes.ts'
import type { Occupant } from './survey.ts'

/** A build that fails on a read-only folder can try thousands of files. The first few say what is wrong. */
const MAX_REFUSALS_A_STEP = 8

/** The terms of a session that is not to be confined. */
export const UNCONFINED = 'unconfined'

export interface ConfinementNeeds {
  sandboxes: Sandboxes
  projects: Projects
  rules: Rules
}

interface ConfinementCallbacks {
  ask(request: PermissionRequest, withdrawn: AbortSignal): Promise<Answer>
  log(record: ConsoleRecord): void
}

/** One session's dealings with the sandbox, across its processes. */
export interface Confinement {
  isWanted(): boolean
  /** Differs whenever a process that starts now would get other limits. */
  terms(): string
  onChange(listener: () => void): () => void
  /** Gives the sandbox for a process that is about to start, or nothing if it is to run unconfined. */
  open(occupant: Occupant): Promise<Result<Sandbox | undefined, Failure>>
  beginTurn(): void
  beginStep(): void
  /** The user has let a request pass. */
  noteAllowed(request: PermissionRequest): void
  refuse(refusal: Refusal): void
}

export function createConfinement(
  data: SessionData,
  { sandboxes, projects, rules }: ConfinementNeeds,
  { ask, log }: ConfinementCallbacks,
): Confinement {
  const reported = new Set<string>()
  const grants = (): Grant[] => rules.grantsOf(projects.workspace(data.record().workspace).project)
  const hasRule = (site: string) => allowsSite(grants(), site)
  const isWanted = () => sandboxes.isWanted(data.record())
  const connections = createConnections({ hasRule, ask, refused: refuse })

  function refuse(refusal: Refusal): void {
    // One line for all the files that one rule would cover.
    const key = JSON.stringify(refusal.grant ?? refusal)
    if (reported.has(key) || reported.size >= MAX_REFUSALS_A_STEP) return
    reported.add(key)
    log({ type: 'refused', refusal })
  }

  function isAtWork(): boolean {
    const { turn, background } = data.state()
    return turn !== 'none' || background > 0
  }

  return {
    isWanted,
    refuse,
    onChange: sandboxes.onChange,
    beginStep: () => reported.clear(),
    terms: () => (isWanted() ? JSON.stringify(grants().filter(({ kind }) => kind === 'path')) : UNCONFINED),

    async open(occupant) {
      const confines = await sandboxes.decide(data.record())
      if (!confines.ok) return confines
      if (!confines.value) return ok(undefined)
      const warn = (text: string) => log({ type: 'notice', level: 'warning', text })
      return ok(
        await sandboxes.open(data.record(), occupant, { connections, hasRule, isAtWork, warn, refused: refuse }),
      )
    },

    beginTurn() {
      reported.clear()
      connections.forgetDenials()
    },

    noteAllowed({ subject }) {
      const site = subject.kind === 'web' && !subject.connection ? siteOf(subject) : undefined
      if (site) connections.allow(canonicalSite(site))
    },
  }
}
