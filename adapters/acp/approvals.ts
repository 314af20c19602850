import { BoundedMap } from '#core/bounded-map.ts'
import type { Answer, PermissionRequest, Subject } from '#core/policy/request.ts'
import { resolvePath } from '#core/shell/paths.ts'
import type { DriverContext } from '../definition.ts'
import { OPEN_REQUESTS } from '../requests.ts'

/** The two ways in which a step reaches Signalbox. */
type Way = 'hook' | 'protocol'

export interface Approvals {
  ask(way: Way, request: PermissionRequest, withdrawn: AbortSignal): Promise<Answer>
  /** The call has ended, and a model may use its id again. */
  forget(callId: string): void
}

function targetsOf(subject: Subject, folder: string): string[] {
  switch (subject.kind) {
    case 'command':
      return [subject.command]
    case 'edit':
      return subject.changes.flatMap(({ path, moved_to }) =>
        [path, moved_to ?? path].map((each) => resolvePath(folder, each)),
      )
    case 'read':
      return subject.paths.map((path) => resolvePath(folder, path))
    case 'web':
      return [subject.target]
    default:
      return []
  }
}

/** Asks once about a step that comes both ways, unless it has changed meanwhile or the agent insists on a person. */
export function createApprovals(context: Pick<DriverContext, 'ask'>, folder: string): Approvals {
  const approved = new BoundedMap<string, { way: Way; subject: Subject }>(OPEN_REQUESTS)

  function isCovered(way: Way, { toolCallId = '', subject, insisted, forbidden }: PermissionRequest): boolean {
    const earlier = approved.get(toolCallId)
    if (!earlier || earlier.way === way || earlier.subject.kind !== subject.kind || insisted || forbidden) return false
    const targets = targetsOf(earlier.subject, folder)
    return targetsOf(subject, folder).every((target) => targets.includes(target))
  }

  return {
    forget: (callId) => void approved.delete(callId),

    async ask(way, request, withdrawn) {
      if (!withdrawn.aborted && isCovered(way, request)) return { verdict: 'allow' }
      const answer = await context.ask(request, withdrawn)
      const { toolCallId, subject } = request
      if (answer.verdict === 'allow' && toolCallId) approved.set(toolCallId, { way, subject })
      return answer
    },
  }
}
