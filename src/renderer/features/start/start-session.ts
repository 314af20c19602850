import { DEFAULT_ACCOUNT } from '#core/accounts/account.ts'
import type { Places, ProjectDefaults } from '#core/project.ts'
import { ok, type Result } from '#core/result.ts'
import type { SessionView } from '#core/session/session.ts'
import { bridge } from '../../state/bridge.ts'
import { attachedOf, draftOf, NEW_SESSION, NOTHING_ATTACHED } from '../composer/draft.ts'
import { messageFrom } from '../composer/send.ts'
import type { WantedRequest } from '../pull-requests/use-reference.tsx'
import type { Contender } from './more-attempts.tsx'
import { baseOf, type Place } from './place.ts'

export interface StartChoices {
  places: Places
  place: Place
  defaults: ProjectDefaults & { agent: string }
  /** The name that the user typed for a new branch. Without one, the host names it after the task. */
  branch: string
  /** Those who attempt the task beside the agent of `defaults`. */
  more: Contender[]
  /** Its branch is the place, and the draft is only its address. */
  pullRequest?: WantedRequest
}

export const folderOf = ({ places, place }: StartChoices): string =>
  place.kind === 'workspace' ? place.folder : places.folder

const accountOf = (agent: string, { accounts }: ProjectDefaults) => accounts?.[agent] ?? DEFAULT_ACCOUNT

function create(choices: StartChoices, text: string, images?: string[]): Promise<Result<SessionView>> {
  const { places, place, defaults, branch, pullRequest } = choices
  const { agent, model, effort, mode } = defaults
  const account = accountOf(agent, defaults)
  const request = { agent, account, model, effort, mode, folder: folderOf(choices), prompt: text, images }
  const base = baseOf(places, defaults)
  if (pullRequest)
    return bridge.createWorktreeSession({ agent, account, model, effort, mode, folder: places.folder, pullRequest })
  if (place.kind === 'branch') return bridge.createWorktreeSession({ ...request, base, existing: place.branch })
  if (place.kind !== 'new-worktree') return bridge.createSession(request)
  return bridge.createWorktreeSession({ ...request, base, branch: branch.trim() || undefined })
}

async function createAll(choices: StartChoices, prompt: string, images?: string[]): Promise<Result<SessionView[]>> {
  const { places, defaults, branch, more, pullRequest } = choices
  if (more.length === 0 || pullRequest) {
    const created = await create(choices, prompt, images)
    return created.ok ? ok([created.value]) : created
  }
  const { agent, model, effort, mode } = defaults
  const agents = [{ agent, model, effort }, ...more].map((each) => ({
    ...each,
    account: accountOf(each.agent, defaults),
  }))
  const where = { folder: places.folder, base: baseOf(places, defaults), branch: branch.trim() || undefined }
  return bridge.startAttempts({ ...where, agents, mode, prompt, images })
}

/** Starts a session or several attempts with the start screen's draft, and makes its choices the project's defaults. */
export async function startSession(choices: StartChoices, takesPrompt: boolean): Promise<Result<SessionView[]>> {
  const draft = draftOf(NEW_SESSION)
  const attachments = attachedOf(NEW_SESSION)
  const typed = takesPrompt ? draft.get() : ''
  const attached = takesPrompt && !choices.pullRequest ? attachments.get() : NOTHING_ATTACHED
  const { text, images } = messageFrom(typed, attached)
  const created = await createAll(choices, text, images)
  if (!created.ok) return created

  // A worktree takes a moment, and the next task may have been begun meanwhile.
  if (draft.get().startsWith(typed)) draft.set(draft.get().slice(typed.length))
  if (attachments.get() === attached) attachments.set(NOTHING_ATTACHED)
  const { places, place, defaults, more } = choices
  const isUsualPlace = more.length === 0 && (place.kind === 'checkout' || place.kind === 'new-worktree')
  const inWorktree = isUsualPlace ? place.kind === 'new-worktree' : defaults.inWorktree
  await bridge.updateProject({ folder: places.folder, defaults: { ...defaults, inWorktree } })
  return created
}
