import type { Answer, PermissionRequest } from '#core/policy/request.ts'
import { type Refusal, SANDBOX_TOOL } from '#core/sandbox/refusal.ts'
import { matchesSite } from '#core/sandbox/sites.ts'

/** A script that tries every address must not bury the inbox. */
const MAX_OPEN_QUESTIONS = 10

/** Decides the connections of one session's confined processes. */
export interface Connections {
  /** Waits for the user if it must. All connections to one site share one question. */
  mayReach(site: string, gone: AbortSignal): Promise<boolean>
  /** The user has let a web request to this site pass, and is not asked again for its connection. */
  allow(site: string): void
  /** A site that was denied is asked about again in the next turn. */
  forgetDenials(): void
}

interface ConnectionCallbacks {
  /** Whether one of the user's rules names the site. */
  hasRule(site: string): boolean
  ask(request: PermissionRequest, withdrawn: AbortSignal): Promise<Answer>
  refused(refusal: Refusal): void
}

export const isAmong = (patterns: string[], site: string): boolean =>
  patterns.some((pattern) => matchesSite(pattern, site))

export function createConnections({ hasRule, ask, refused }: ConnectionCallbacks): Connections {
  const allowed = new Set<string>()
  const denied = new Set<string>()
  const asking = new Map<string, Promise<boolean>>()

  async function askAbout(site: string, gone: AbortSignal): Promise<boolean> {
    const { verdict } = await ask(
      { tool: SANDBOX_TOOL, subject: { kind: 'web', target: site, connection: true } },
      gone,
    )
    asking.delete(site)
    // A rule that was just made is not remembered here too, so that removing it takes effect.
    if (verdict === 'allow' && !hasRule(site)) allowed.add(site)
    if (verdict === 'deny') denied.add(site)
    return verdict === 'allow'
  }

  async function decide(site: string, gone: AbortSignal): Promise<boolean> {
    if (allowed.has(site) || hasRule(site)) return true
    if (denied.has(site)) return false
    if (!asking.has(site) && asking.size < MAX_OPEN_QUESTIONS) asking.set(site, askAbout(site, gone))
    return asking.get(site) ?? false
  }

  return {
    allow: (site) => void allowed.add(site),
    forgetDenials: () => denied.clear(),

    async mayReach(site, gone) {
      const isAllowed = await decide(site, gone)
      if (!isAllowed) refused({ kind: 'connect', target: site, grant: { kind: 'web', site } })
      return isAllowed
    },
  }
}
