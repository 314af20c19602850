import { reasonForUser } from '../policy/request.ts'
import { count, oneLine } from '../text.ts'
import type { StepItem } from './item.ts'

const SUBJECT_CHARS = 200

export type StepFamily =
  'command' | 'read' | 'edit' | 'search' | 'web' | 'agent' | 'skill' | 'plan' | 'thought' | 'question' | 'tool'

/** A verb as in "Wants to run", "Running" and "Ran". */
type Verb = readonly [base: string, ongoing: string, past: string]

const RUN: Verb = ['run', 'Running', 'Ran']
const READ: Verb = ['read', 'Reading', 'Read']
const EDIT: Verb = ['edit', 'Editing', 'Edited']
const WRITE: Verb = ['write', 'Writing', 'Wrote']
const DELETE: Verb = ['delete', 'Deleting', 'Deleted']
const UNDO: Verb = ['undo an edit of', 'Undoing an edit of', 'Undid an edit of']
const SEARCH: Verb = ['search for', 'Searching for', 'Searched for']
const USE: Verb = ['use', 'Using', 'Used']

export interface StepDescription {
  family: StepFamily
  verb: Verb
  subject: string
  /** The subject is a path, and can be shortened by the session's folder. */
  isPath?: boolean
}

function describe(step: StepItem): StepDescription {
  const { action } = step
  switch (action?.kind) {
    case 'TerminalAction':
    case 'ExecuteBashAction':
      return { family: 'command', verb: action.is_input ? ['type', 'Typing', 'Typed'] : RUN, subject: action.command }
    case 'FileEditorAction':
    case 'StrReplaceEditorAction': {
      const { command, path } = action
      if (command === 'view') return { family: 'read', verb: READ, subject: path, isPath: true }
      if (command === 'undo_edit') return { family: 'edit', verb: UNDO, subject: path, isPath: true }
      return { family: 'edit', verb: command === 'create' ? WRITE : EDIT, subject: path, isPath: true }
    }
    case 'PatchAction': {
      const [only, ...more] = action.changes
      if (!only || more.length > 0) return { family: 'edit', verb: EDIT, subject: count(action.changes.length, 'file') }
      if (only.change === 'delete') return { family: 'edit', verb: DELETE, subject: only.path, isPath: true }
      return { family: 'edit', verb: only.change === 'add' ? WRITE : EDIT, subject: only.path, isPath: true }
    }
    case 'GrepAction':
      return { family: 'search', verb: SEARCH, subject: action.pattern }
    case 'GlobAction':
      return { family: 'search', verb: ['list', 'Listing', 'Listed'], subject: action.pattern }
    case 'WebSearchAction':
      return {
        family: 'web',
        verb: ['search the web for', 'Searching the web for', 'Searched the web for'],
        subject: action.query,
      }
    case 'WebFetchAction':
      return { family: 'web', verb: ['fetch', 'Fetching', 'Fetched'], subject: action.url }
    case 'TaskAction':
      return {
        family: 'agent',
        verb: ['delegate', 'Delegating', 'Delegated'],
        subject: action.description || action.prompt,
      }
    case 'MCPToolAction':
      return { family: 'tool', verb: USE, subject: [action.server, action.tool_name].filter(Boolean).join(' · ') }
    case 'InvokeSkillAction':
      return {
        family: 'skill',
        verb: ['load the skill', 'Loading the skill', 'Loaded the skill'],
        subject: action.name,
      }
    case 'TaskTrackerAction': {
      const verb: Verb =
        action.command === 'view'
          ? ['read the to-dos', 'Reading the to-dos', 'Read the to-dos']
          : ['update the to-dos', 'Updating the to-dos', 'Updated the to-dos']
      return { family: 'plan', verb, subject: '' }
    }
    case 'PlanAction':
      return { family: 'plan', verb: ['propose a plan', 'Proposing a plan', 'Proposed a plan'], subject: '' }
    case 'QuestionAction':
      return { family: 'question', verb: ['ask', 'Asking', 'Asked'], subject: action.questions[0]?.question ?? '' }
    case 'ThinkAction':
      return { family: 'thought', verb: ['think', 'Thinking', 'Thought'], subject: '' }
    case 'FinishAction':
      return { family: 'thought', verb: ['finish', 'Finishing', 'Finished'], subject: '' }
    case 'OtherAction':
      return { family: 'tool', verb: USE, subject: action.title || step.toolName }
    case undefined:
      return { family: 'tool', verb: USE, subject: step.toolName }
  }
}

/** What a step is, in words that are the same for every agent. */
export function describeStep(step: StepItem): StepDescription {
  const description = describe(step)
  return { ...description, subject: oneLine(description.subject, SUBJECT_CHARS) }
}

export const familyOf = (step: StepItem): StepFamily => describe(step).family

export function verbOf(step: StepItem, [base, ongoing, past]: Verb, waiting: boolean): string {
  if (waiting) return `Wants to ${base}`
  if (step.state === 'running') return ongoing
  if (step.state === 'denied' || step.decision?.verdict === 'expired') return `Did not ${base}`
  if (step.state === 'interrupted') return ongoing
  // A command that fails has still run.
  return step.state === 'failed' && base !== RUN[0] ? `Could not ${base}` : past
}

/** How a step ended, if that is worth a word. */
export function outcomeOf({ state, decision, observation, background }: StepItem): string | undefined {
  if (state === 'running') return background ? 'in the background' : undefined
  if (state === 'interrupted') return 'stopped'
  if (state === 'denied') {
    if (decision?.by === 'guard') return 'blocked'
    return decision?.by === 'mode' ? 'plan mode' : 'denied'
  }
  if (observation?.kind === 'TerminalObservation' || observation?.kind === 'ExecuteBashObservation') {
    if (observation.timeout || observation.exit_code === -1) return 'timed out'
    if (observation.exit_code) return `exit ${observation.exit_code}`
  }
  return state === 'failed' ? 'failed' : undefined
}

/** What the user answered to a question, or why a step was denied. */
export function replyTo({ state, decision, observation }: StepItem): string | undefined {
  let reply: string | undefined
  if (state === 'denied') reply = decision && reasonForUser(decision)
  else if (observation?.kind === 'QuestionObservation') reply = Object.values(observation.answers).join(' · ')
  return reply ? oneLine(reply, SUBJECT_CHARS) : undefined
}
