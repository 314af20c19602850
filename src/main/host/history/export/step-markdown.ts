import { describeOutcome } from '#core/inbox/history.ts'
import { describeRefusal } from '#core/sandbox/refusal.ts'
import { changesOf } from '#core/transcript/changes.ts'
import { textOf } from '#core/transcript/content.ts'
import { describeStep, outcomeOf, verbOf } from '#core/transcript/describe.ts'
import type { StepItem } from '#core/transcript/item.ts'
import type { Action, FileChange, Observation } from '#core/transcript/tools.ts'
import { codeSpan, fenced, image, message, words } from './inert.ts'

const TODO_MARKS = { todo: '[ ]', in_progress: '[ ] (in progress)', done: '[x]' }

const asJson = (value: unknown) => fenced(JSON.stringify(value, null, 2), 'json')

function changeBlocks({ path, change, moved_to, diff, old_text, new_text }: FileChange): string[] {
  const title = `${codeSpan(path)} (${change}${moved_to ? `, moved to ${codeSpan(moved_to)}` : ''})`
  if (diff) return [title, fenced(diff, 'diff')]
  return [
    title,
    ...(old_text ? ['Before:', fenced(old_text), 'After:'] : []),
    ...(new_text || old_text ? [fenced(new_text ?? '')] : []),
  ]
}

/** What the step's title does not say of its request. */
function requestBlocks(action: Action, subject: string): string[] {
  switch (action.kind) {
    case 'TerminalAction':
    case 'ExecuteBashAction':
      return action.command === subject ? [] : [fenced(action.command, 'sh')]
    case 'FileEditorAction':
    case 'StrReplaceEditorAction':
    case 'PatchAction':
      return []
    case 'TaskAction':
      return action.prompt ? [message(action.prompt)] : []
    case 'ThinkAction':
      return [message(action.thought)]
    case 'FinishAction':
      return [message(action.message)]
    case 'PlanAction':
      return [message(action.plan)]
    case 'TaskTrackerAction':
      return [
        action.task_list
          .map(({ title, notes, status }) => `- ${TODO_MARKS[status]} ${words(notes ? `${title}: ${notes}` : title)}`)
          .join('\n'),
      ]
    case 'MCPToolAction':
    case 'OtherAction':
      return action.data === undefined ? [] : [asJson(action.data)]
    default: {
      const { kind: _, ...fields } = action
      return Object.values(fields).every((value) => !value || value === subject) ? [] : [asJson(fields)]
    }
  }
}

function endingOf(step: StepItem): string | undefined {
  // Its decision says how it ended.
  if (step.decision && step.decision.verdict !== 'allow') return undefined
  if (step.artifact?.stage === 'skipped') return 'not run'
  if (step.artifact?.stage === 'started' && step.state === 'interrupted') return 'outcome unknown'
  return outcomeOf(step) ?? (step.state === 'running' ? 'not finished' : undefined)
}

/** The reason is left to the result, if the agent repeats it there. */
function decisionOf({ decision, observation }: StepItem): string | undefined {
  if (!decision) return undefined
  const { reason = '' } = decision
  const outcome = describeOutcome(decision)
  return textOf(observation?.content ?? []).includes(reason) ? outcome : `${outcome}: ${reason}`
}

/** Its title and its request. What happened inside it comes next, and then its result. */
export function stepOpening(step: StepItem): string[] {
  const { action, observation } = step
  const { verb, subject } = describeStep(step)
  const notes = [endingOf(step), decisionOf(step), ...(step.refusals ?? []).map(describeRefusal)].flatMap((note) =>
    note ? ` · ${words(note)}` : [],
  )
  return [
    `**${verbOf(step, verb, false)}**${subject && ` ${codeSpan(subject)}`}${notes.join('')}`,
    ...(action ? requestBlocks(action, subject) : []),
    ...changesOf(action, observation).flatMap(changeBlocks),
  ]
}

function pathsIn(observation: Observation): string[] {
  if ('files' in observation) return observation.files
  return 'matches' in observation ? observation.matches : []
}

/** What a result holds beside its content. */
function detailBlocks(observation: Observation): string[] {
  if (observation.kind === 'QuestionObservation') return [asJson(observation.answers)]
  if (observation.kind === 'OtherObservation' && observation.data !== undefined) return [asJson(observation.data)]
  const paths = pathsIn(observation)
  return paths.length > 0 && observation.content.length === 0 ? [fenced(paths.join('\n'))] : []
}

export function stepResult({ observation, progress }: StepItem): string[] {
  const content = (observation?.content ?? []).flatMap((part) =>
    part.type === 'text' ? fenced(part.text) : part.image_urls.map(image),
  )
  return [...(progress ? [fenced(progress)] : []), ...content, ...(observation ? detailBlocks(observation) : [])]
}
