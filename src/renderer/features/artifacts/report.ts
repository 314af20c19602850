import type { CommandView } from '#core/contract/artifacts.ts'
import { fenced } from '#core/text.ts'
import { textOf } from '#core/transcript/content.ts'
import { describeStep, outcomeOf } from '#core/transcript/describe.ts'
import type { StepItem } from '#core/transcript/item.ts'
import { settle, withoutStyles } from '../../visualizers/primitives/terminal-text.ts'

/** In a fence, so that a model which repeats it carries out nothing. */
function quoted(output: string): string {
  const text = withoutStyles(settle(output)).trim()
  return text === '' ? 'It printed nothing.' : fenced(text)
}

/** Tells the model of an action that failed or was refused. */
export function failureReport(step: StepItem): string {
  const { verb, subject } = describeStep(step)
  const ran = step.observation?.kind === 'TerminalObservation'
  const what = ran ? `\`${subject}\` failed (${outcomeOf(step)}).` : `Could not ${verb[0]} ${subject}.`
  const output = step.observation ? textOf(step.observation.content) : (step.decision?.reason ?? 'It was denied.')
  return `${what} The actions after it were not carried out. Fix this, and go on.\n\n${quoted(output)}`
}

export const crashReport = (command: string, { code, output }: NonNullable<CommandView['crash']>): string =>
  `The server \`${command}\` exited with code ${code}. Fix this, and start it again.\n\n${quoted(output)}`
