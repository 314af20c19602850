import { BoundedMap } from '#core/bounded-map.ts'
import { isRecord, parseJson } from '#core/json.ts'
import type { Answer, PermissionRequest, Subject } from '#core/policy/request.ts'
import type { Failure } from '#core/session/failure.ts'
import type { Finding, Protections, Steps } from '../acp/protections.ts'
import { createToolHook, type HookedCall } from '../acp/tool-hook.ts'
import { textIn } from '../acp/tool-inputs.ts'
import { OPEN_REQUESTS } from '../requests.ts'
import { subjectOf } from './subjects.ts'

// Copilot has no setting that makes it ask, and over ACP it takes a hook's “ask” for a denial. So the hook puts each
// step to the policy, and waits. Copilot then applies its deny rules, and may ask about the same step.

const NO_HOOK: Failure = {
  kind: 'other',
  message:
    'Copilot did not run the hook through which Signalbox checks its steps, so it was stopped. Check that your organisation allows plugins and their hooks, or update it.',
}
/** As under an administrator's rule, or for a command that would leave Copilot's own sandbox. */
const INSISTS: Finding = { insisted: true, concern: 'Copilot wants a person to approve this each time.' }

/** Copilot guesses a call's kind from its name, and the hook knows better. */
function subjectToJudge(hooked: Subject, shown: Subject, shownPaths: string[]): Subject {
  if (hooked.kind === 'read') {
    const paths = [...hooked.paths, ...(shown.kind === 'read' ? shown.paths : shownPaths)]
    return { kind: 'read', paths: [...new Set(paths)] }
  }
  if (hooked.kind === 'command' && hooked.isTyped) return hooked
  // A command or an edit may have been changed by another hook, and is judged as it is now.
  return hooked.kind === shown.kind ? shown : hooked
}

export function createProtections(folder: string): Protections {
  const checked = new BoundedMap<string, PermissionRequest>(OPEN_REQUESTS)

  /** The hook is not told a call's id. Of several calls with the same arguments, the earliest comes first. */
  function idOf(input: unknown, steps: Steps): string | undefined {
    const sorted = (value: unknown) => JSON.stringify(isRecord(value) ? Object.entries(value).toSorted() : value)
    return steps.unasked().find((call) => sorted(call.input) === sorted(input))?.id
  }

  async function check({ tool, input: given }: HookedCall, steps: Steps, withdrawn: AbortSignal): Promise<Answer> {
    // Some versions give the arguments as JSON in a string.
    const input = (typeof given === 'string' && parseJson(given)) || given
    const subject = subjectOf(tool, input, folder)
    if (subject.kind === 'bookkeeping') return { verdict: 'allow' }
    const request = { tool, toolCallId: idOf(input, steps), subject, description: textIn(input, 'description') }
    if (request.toolCallId) checked.set(request.toolCallId, request)
    return steps.ask(request, withdrawn)
  }

  const { answerHook, silence } = createToolHook(NO_HOOK, check)
  return {
    answerHook,
    lateRefusal: silence,

    async review({ id, paths }, { subject }, _withdrawn, offersAlways) {
      const known = checked.get(id)?.subject
      return { ...(known && { subject: subjectToJudge(known, subject, paths) }), ...(!offersAlways && INSISTS) }
    },
  }
}
